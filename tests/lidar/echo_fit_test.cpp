#include "lidar/blind/echo_fit.hpp"

#include <gtest/gtest.h>

#include "navmend/base/detail/random.hpp"

namespace navmend::lidar {
namespace {

/// Whether a post of four beams at 0.5 m is taken to sway. Its edges often give mixed returns.
bool post_sways(double sway_m) {
  Random random(1);
  std::vector<Ranges> scans(400, Ranges(4));
  for (Ranges& ranges_m : scans) {
    const double post_m = random.normal(0.5, sway_m);
    for (std::size_t beam = 0; beam < 4; ++beam) {
      const bool is_mixed = beam % 3 == 0 && random.uniform(0, 1) < 0.4;
      const double mean_m = post_m + (is_mixed ? random.uniform(0, 0.6) : 0);
      ranges_m[beam] = static_cast<float>(random.normal(mean_m, 0.008));
    }
  }
  return sways(scans, {{0, 0.5F}, {1, 0.5F}, {2, 0.5F}, {3, 0.5F}});
}

TEST(EchoFit, DoesNotTakeMixedReturnsForSway) {
  EXPECT_FALSE(post_sways(0));
  EXPECT_TRUE(post_sways(0.04));
}

}  // namespace
}  // namespace navmend::lidar
