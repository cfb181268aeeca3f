#pragma once

#include <optional>
#include <vector>

#include "navmend/core/fix.hpp"
#include "navmend/core/motion.hpp"
#include "navmend/report/summary.hpp"
#include "report/thinned.hpp"

namespace navmend::report {

/// A receiver's track. However it is thinned, each gap keeps the fixes at its ends, and its first
/// and last estimate.
class FixChart {
 public:
  void add(const Fix& fix);

  /// `share` of the page's room for fixes is this stream's.
  [[nodiscard]] Json data(double share) const;

 private:
  static constexpr std::size_t kMostPoints = 8000;
  static constexpr std::size_t kMostEnds = 40'000;

  struct Point {
    std::size_t index;
    Fix fix;
  };

  [[nodiscard]] std::vector<Point> points(double share) const;

  Thinned<Point> measured_{kMostPoints};
  Thinned<Point> others_{kMostPoints};  ///< Estimated or suspect.
  std::vector<Point> ends_;
  std::optional<Point> last_;
  Duration last_step_{};
};

/// An IMU's readings, each sensor by itself since they may come in different samples.
class ImuChart {
 public:
  void add(const Imu& imu);
  [[nodiscard]] Json data(double share) const;

 private:
  static constexpr std::size_t kMostReadings = 2000;

  std::array<Thinned<Imu>, 3> sensors_ = {Thinned<Imu>(kMostReadings), Thinned<Imu>(kMostReadings),
                                          Thinned<Imu>(kMostReadings)};
  std::optional<Time> start_;
};

}  // namespace navmend::report
