#pragma once

#include "lidar/beam_bounds.hpp"
#include "lidar/stop_finder.hpp"

namespace navmend::lidar {

/// Turns evidence into ranges with bounds, and gets better at both with every trial.
class BeamEstimator {
 public:
  /// One for each beam of the gap.
  std::vector<Estimate> estimate(const Evidence& evidence, const Gap& gap);

  /// Hides a gap of measured beams, in this scan and in every witness, predicts it, and learns from
  /// the outcome. `weight`, up to 1, is how much news the scan brings. Returns what estimate()
  /// would have said before it learnt.
  std::vector<Estimate> run_trial(const Evidence& evidence, const Gap& gap, float weight,
                                  Random& random);

  /// For a beam of the last gap that rests on no surface of the map, how good a guess it was: its
  /// bound before that was widened for safety. For any other beam, 0.
  [[nodiscard]] float guess_bound_m(std::size_t offset) const;

 private:
  std::vector<Estimate> predict(const Evidence& evidence, const Gap& gap, bool trial);

  StopModel model_;
  BeamBounds bounds_;
  StopFinder finder_;
  std::vector<Verdict> verdicts_;
  std::vector<Claim> claims_;
};

}  // namespace navmend::lidar
