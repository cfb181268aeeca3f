#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "navmend/data/detail/census.hpp"
#include "navmend/engine/fix_stage.hpp"

namespace navmend::eval {

/// One way to bridge gaps.
struct FixContender {
  FixMethod method = FixMethod::kAuto;
  bool causal = true;
  bool aided = false;  ///< It is given the log's IMU and wheels.
};

/// Horizontal errors over the withheld fixes.
struct FixScore {
  FixContender contender;
  std::size_t count = 0;
  double mean_error_m = kNaN;
  double p95_error_m = kNaN;
  double mean_bound_m = kNaN;
  double coverage = kNaN;  ///< The share of errors within their bounds.
};

struct GapScores {
  double gap_s = 0;
  std::size_t gaps = 0;
  std::vector<FixScore> scores;
};

/// Cuts gaps into a receiver's stream, lets every method bridge them as `repair` would with no
/// limit on the bound, and scores the estimates against the fixes that were cut. Suspect fixes are
/// not scored against. A short log is cut at several phases. Memory does not grow with the log.
///
/// The whole log goes through preview(), then end_preview(), then through push().
class FixGapTrials {
 public:
  static constexpr double kWarmUpS = 40;  ///< No gap starts earlier in the log.

  /// `options` hold for all contenders, but for the method and the limits.
  FixGapTrials(const StreamCount& fixes, bool has_sensors, const std::vector<double>& gaps_s,
               const engine::FixOptions& options);
  ~FixGapTrials();

  void preview(const Sample& sample);
  void end_preview();
  void push(const Sample& sample);

  /// Leaves out a length that could not be cut: one below the period, or too long for the log.
  std::vector<GapScores> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::eval
