#include <gtest/gtest.h>

#include <Eigen/LU>
#include <map>

#include "navmend/data/detail/scan_placer.hpp"
#include "navmend/lidar/detail/filler.hpp"
#include "navmend/slam/detail/scan_matcher.hpp"
#include "navmend/twin/detail/factory_floor.hpp"
#include "twin/worlds.hpp"

namespace navmend::twin {
namespace {

/// The matcher's steps over a simulated drive, beside the true ones.
struct Steps {
  Steps(const OccupancyGrid& map, TwinOptions options, const Sectors& blind,
        Commands commands = nullptr) {
    options.scanner.occluders = Occluders::kNone;
    options.scanner.beams = 360;
    Simulator robot(map, options, std::move(commands));
    const std::vector<Sample> samples = test::record(robot);
    std::map<Time, Pose2> truth;
    for (const Sample& sample : samples) {
      if (const Pose* pose = sample.get<Pose>())
        truth[pose->time] = {pose->x_m, pose->y_m, pose->yaw_rad};
    }
    ScanPlacer placer(ScanPlacer::kLogPatience);
    slam::ScanMatcher matcher;
    std::optional<Pose2> last;
    for (const Sample& sample : samples) {
      placer.push(sample, "/odom");
      while (const std::optional<Sample> placed = placer.pop()) {
        const Scan* scan = placed->get<Scan>();
        if (scan == nullptr) continue;
        const ScanMatch match =
            matcher.match(lidar::with_blind_beams(*scan, mask_of(blind, scan->fan())));
        // A match places the middle of the sweep, and the scanner is ahead of the robot's centre.
        const auto middle = truth.upper_bound(scan->time + std::chrono::milliseconds(49));
        if (middle == truth.end()) continue;
        const Pose2 pose = middle->second * Pose2{0.05, 0, 0};
        if (last) add(match, last->inverse() * pose);
        last = pose;
      }
    }
  }

  void add(const ScanMatch& match, const Pose2& truth) {
    const Eigen::Vector3d error(match.step.x_m - truth.x_m, match.step.y_m - truth.y_m,
                                match.step.yaw_rad - truth.yaw_rad);
    covariances.emplace_back(match.covariance.data());
    distances.push_back(error.dot(covariances.back().inverse() * error));
  }

  /// Of the errors, inside the ellipsoid of this squared Mahalanobis distance.
  [[nodiscard]] double share_within(double limit) const {
    const auto count = std::count_if(distances.begin(), distances.end(),
                                     [&](double each) { return each < limit; });
    return static_cast<double>(count) / static_cast<double>(distances.size());
  }

  std::vector<Eigen::Matrix3d> covariances;
  std::vector<double> distances;
};

constexpr double kChiSquare95 = 7.81;  // With three degrees of freedom.

TEST(ScanMatching, ItsCovarianceHoldsInAHallAndIsNotFarTooWide) {
  TwinOptions options;
  options.duration_s = 40;
  for (const char* blind : {"none", "90:-90", "45:-45"}) {
    const Steps steps(factory_floor(), options, parse_sectors(blind));
    EXPECT_GT(steps.share_within(kChiSquare95), 0.92) << blind;
    EXPECT_LT(steps.share_within(kChiSquare95 / 25), 0.5) << blind;
  }
}

TEST(ScanMatching, ItsCovarianceIsLongAlongACorridor) {
  TwinOptions options;
  options.start = Pose2{-5, 0, 0};
  const auto corridor = test::world(80, 3, [](double, double y_m) { return std::abs(y_m) > 1.2; });
  const Steps steps(corridor, options, {}, test::steadily(0.5, 0, 20));
  EXPECT_GT(steps.share_within(kChiSquare95), 0.92);
  EXPECT_GT(steps.covariances.back()(0, 0), 16 * steps.covariances.back()(1, 1));
}

}  // namespace
}  // namespace navmend::twin
