#include "localization/check_log.hpp"

#include <algorithm>

namespace navmend::localization {
namespace {

/// Of values that were counted in hundredths; NaN if there are none.
double quantile(const std::map<int, std::size_t>& counts, std::size_t total, double share) {
  std::size_t below = 0;
  for (const auto& [hundredths, count] : counts) {
    below += count;
    if (static_cast<double>(below) >= share * static_cast<double>(total)) return hundredths / 100.0;
  }
  return kNaN;
}

}  // namespace

void CheckLog::add(const PoseCheck& check, double interval_s) {
  constexpr std::size_t kMostStretches = 60;
  constexpr float kLargestM = 100;
  checked_s_ += std::min(interval_s, kLongestS);
  if (checks_ % checks_per_stretch_ == 0 && stretches_.size() == kMostStretches) {
    for (std::size_t i = 0; i < kMostStretches / 2; ++i) {
      const Stretch& first = stretches_[2 * i];
      const Stretch& second = stretches_[2 * i + 1];
      stretches_[i] = {first.start, first.fit_sum + second.fit_sum, first.fits + second.fits};
    }
    stretches_.resize(kMostStretches / 2);
    checks_per_stretch_ *= 2;
  }
  if (checks_++ % checks_per_stretch_ == 0) stretches_.push_back({check.time});
  if (!(check.least_error_m <= 2 * tolerance_m_)) ++blind_checks_;
  ++least_errors_cm_[static_cast<int>(
      std::lround(100 * std::fmin(check.least_error_m, kLargestM)))];
  if (std::isnan(check.map_fit)) return;
  ++map_checks_;
  ++fits_percent_[static_cast<int>(std::lround(100 * check.map_fit))];
  stretches_.back().fit_sum += check.map_fit;
  ++stretches_.back().fits;
}

void CheckLog::summarize(MonitorSummary& summary) const {
  summary.checks = checks_;
  summary.blind_checks = blind_checks_;
  summary.least_error_m = quantile(least_errors_cm_, checks_, 0.5);
  summary.map_checks = map_checks_;
  summary.median_fit = quantile(fits_percent_, map_checks_, 0.5);
  summary.low_fit = quantile(fits_percent_, map_checks_, 0.05);
  if (map_checks_ == 0) return;
  for (const Stretch& stretch : stretches_) {
    summary.fit_over_time.emplace_back(stretch.start,
                                       stretch.fits > 0 ? stretch.fit_sum / stretch.fits : kNaN);
  }
}

}  // namespace navmend::localization
