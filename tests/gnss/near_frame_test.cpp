#include "navmend/gnss/detail/near_frame.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace navmend::gnss {
namespace {

TEST(NearFrame, AgreesWithTheExactFrameEverywhere) {
  for (const double lat_deg : {-90.0, -77.9, -33.0, 0.0, 48.0, 77.9, 85.0}) {
    for (const double lon_deg : {-179.999, 11.0, 179.4}) {
      const LocalFrame exact({lat_deg, lon_deg});
      const NearFrame near({lat_deg, lon_deg});
      for (int i = 0; i < 200; ++i) {
        const double distance_m = i < 190 ? 16.0 * i : 500.0 * i;
        const EastNorth offset = {distance_m * std::cos(i), distance_m * std::sin(i)};
        for (const EastNorth found :
             {near.to_local(exact.to_global(offset)), exact.to_local(near.to_global(offset))}) {
          ASSERT_LT(std::hypot(found.east_m - offset.east_m, found.north_m - offset.north_m), 5e-3)
              << lat_deg << " " << lon_deg << " " << i;
        }
      }
    }
  }
}

}  // namespace
}  // namespace navmend::gnss
