#include <gtest/gtest.h>

#include "navmend/lidar/detail/map_filler.hpp"
#include "navmend/twin/detail/factory_floor.hpp"
#include "twin/worlds.hpp"

namespace navmend::twin {
namespace {

TEST(WideSectors, BoundsAndTheClaimHoldWithMostOfTheViewHidden) {
  TwinOptions options;
  options.duration_s = 50;
  options.scanner.beams = 240;
  options.scanner.occluders = Occluders::kNone;
  for (const char* sectors : {"90:-90", "45:-45", "0:180"}) {
    ++options.seed;
    Simulator robot(factory_floor(), options);
    const std::vector<Scan> drive = test::values<Scan>(test::record(robot));
    for (const bool causal : {true, false}) {
      lidar::MapFiller filler({}, causal);
      for (const Scan& scan : drive)
        filler.push(lidar::with_blind_beams(scan, mask_of(parse_sectors(sectors), scan.fan())));
      filler.finish();

      double hidden = 0;
      double filled = 0;
      double covered = 0;
      for (const Scan& truth : drive) {
        const Scan scan = filler.pop().value_or(Scan{});
        for (std::size_t beam = 0; beam < scan.size(); ++beam) {
          const float bound_m = scan.bounds_m[beam];
          if (bound_m == 0 || std::isinf(truth.ranges_m[beam])) continue;
          ++hidden;
          filled += bound_m <= 0.5 ? 1 : 0;
          covered +=
              bound_m <= 0.5 && std::abs(scan.ranges_m[beam] - truth.ranges_m[beam]) <= bound_m ? 1
                                                                                                : 0;
        }
      }
      const double claim = static_cast<double>(filler.record().trials_within_bound) /
                           static_cast<double>(filler.record().trials);
      EXPECT_GT(covered / filled, 0.95) << sectors << ' ' << causal;
      EXPECT_GT(covered / filled, claim - 0.02) << sectors << ' ' << causal;
      EXPECT_GT(filled / hidden, 0.25) << sectors << ' ' << causal;
    }
  }
}

}  // namespace
}  // namespace navmend::twin
