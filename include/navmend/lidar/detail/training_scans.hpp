#pragma once

#include <cstddef>
#include <string>

#include "navmend/data/sector.hpp"
#include "navmend/learn/detail/matrix.hpp"

namespace navmend::lidar {

/// Scan::measured_m() at each beam of `fan`. A scan with another fan gives its nearest beam, and
/// NaN where it has none.
void measured_on(const BeamFan& fan, const Scan& scan, float* ranges_m);

/// The scans that a model will learn from, in memory that does not grow with the log: whenever it
/// is full it drops every second scan, and from then on keeps half as many of those that come.
class TrainingScans {
 public:
  static constexpr std::size_t kMostRanges = std::size_t{1} << 25;  ///< 128 MiB.
  static constexpr std::size_t kMostScans = 50'000;

  /// Requires a fan with beams. `log_name` is for messages.
  TrainingScans(std::string log_name, const BeamFan& fan, std::size_t most_scans = kMostScans);

  /// In the order of time.
  void add(const Scan& scan);

  /// Makes beams unmeasured in all scans so far, such as those that only see the robot's body.
  void forget(const BeamMask& beams);

  [[nodiscard]] const std::string& log_name() const { return log_name_; }
  [[nodiscard]] const BeamFan& fan() const { return fan_; }
  [[nodiscard]] std::size_t offered() const { return offered_; }

  /// A row per scan that was kept, from measured_on().
  [[nodiscard]] learn::MatrixView ranges_m() const { return ranges_m_.view(); }

 private:
  std::string log_name_;
  BeamFan fan_;
  std::size_t capacity_;  ///< Even.
  std::size_t offered_ = 0;
  std::size_t stride_ = 1;
  learn::Matrix ranges_m_;
};

}  // namespace navmend::lidar
