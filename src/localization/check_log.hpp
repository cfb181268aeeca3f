#pragma once

#include <map>

#include "navmend/localization/detail/pose_monitor.hpp"

namespace navmend::localization {

/// Sums up the checks of a pose, in memory that does not grow with them.
class CheckLog {
 public:
  explicit CheckLog(double tolerance_m) : tolerance_m_(tolerance_m) {}

  /// A check speaks for at most this long.
  static constexpr double kLongestS = 4;

  void add(const PoseCheck& check, double interval_s);

  [[nodiscard]] double checked_s() const { return checked_s_; }

  /// Fills in what concerns the checks.
  void summarize(MonitorSummary& summary) const;

 private:
  struct Stretch {
    Time start;
    double fit_sum = 0;
    double fits = 0;
  };

  double tolerance_m_;
  double checked_s_ = 0;
  std::size_t checks_ = 0;
  std::size_t blind_checks_ = 0;
  std::size_t map_checks_ = 0;
  std::map<int, std::size_t> least_errors_cm_;
  std::map<int, std::size_t> fits_percent_;
  std::vector<Stretch> stretches_;
  std::size_t checks_per_stretch_ = 1;
};

}  // namespace navmend::localization
