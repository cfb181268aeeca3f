#pragma once

#include <deque>
#include <optional>

#include "navmend/data/sector.hpp"

namespace navmend::lidar {

/// The scan as a Filler takes it: NaN in the range and the bound of each blind beam, 0 in its
/// intensity, and a bound of 0 everywhere else. An earlier estimate is no evidence, so its beam is
/// blind too.
[[nodiscard]] Scan with_blind_beams(Scan scan, const BeamMask& blind);

/// Whether a beam of a scan from with_blind_beams() has no estimate yet.
[[nodiscard]] inline bool awaits_estimate(const Scan& scan, std::size_t beam) {
  return std::isnan(scan.bounds_m[beam]);
}

struct Estimate {
  float range_m = kNaNf;  ///< +inf for no return.
  float bound_m = kNaNf;
};

/// What becomes of a blind beam. All but the first decline it.
enum class Decision : std::uint8_t { kGiven, kUnknown, kUncertain, kOutOfRange };

/// The rule for declining. `estimate.range_m` is NaN if it lies outside the scanner's limits.
[[nodiscard]] inline Decision decide(const Estimate& estimate, double max_bound_m) {
  if (std::isnan(estimate.bound_m)) return Decision::kUnknown;
  if (estimate.bound_m > max_bound_m) return Decision::kUncertain;
  return std::isnan(estimate.range_m) ? Decision::kOutOfRange : Decision::kGiven;
}

/// Applies that rule to a blind beam of a filled scan, and empties the beam if it is declined.
Decision decide(Scan& scan, std::size_t beam, double max_bound_m);

/// What a filler has found out about its own work.
struct FillerRecord {
  /// Measured returns that it hid from itself, and estimated within the caller's limit.
  std::size_t trials = 0;
  std::size_t trials_within_bound = 0;
  std::size_t lost_scans = 0;  ///< That matched nothing seen before.
  std::size_t scans_in_prior_map = 0;
};

/// Estimates the blind beams of one scanner's stream.
///
/// A filler writes a range (+inf for no return) and a positive 95% bound into each blind beam that
/// it can say anything about, however wide the bound: declining is up to its caller. Scans leave in
/// the order they came, and a causal filler holds none back.
class Filler {
 public:
  /// The record counts only estimates whose bound is at most `max_bound_m`.
  explicit Filler(double max_bound_m = kInf) : max_bound_m_(max_bound_m) {}
  virtual ~Filler() = default;

  /// Takes a scan from with_blind_beams(). Its fan may differ from the last one's.
  virtual void push(Scan scan) = 0;

  /// Makes all scans that were held back ready.
  virtual void finish() {}

  /// The next scan whose estimates are ready.
  std::optional<Scan> pop();

  [[nodiscard]] const FillerRecord& record() const { return record_; }

 protected:
  void deliver(Scan scan) { ready_.push_back(std::move(scan)); }
  void count_trial(const Estimate& estimate, float truth_m);
  void count_scan(bool lost, bool in_prior_map);

 private:
  FillerRecord record_;
  double max_bound_m_;
  std::deque<Scan> ready_;
};

}  // namespace navmend::lidar
