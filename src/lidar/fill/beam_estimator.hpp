#pragma once

#include "lidar/fill/beam_bounds.hpp"
#include "lidar/fill/hit_finder.hpp"

namespace navmend::lidar {

/// Turns evidence into ranges with bounds, and gets better at both with every trial.
class BeamEstimator {
 public:
  explicit BeamEstimator(const FillWeights& weights) : model_(weights), bounds_(weights) {}

  /// As learnt so far.
  [[nodiscard]] FillWeights weights() const;

  /// One for each beam of the gap. `remoteness` is from UsualView.
  std::vector<Estimate> estimate(const Evidence& evidence, const scan2d::Gap& gap,
                                 const std::vector<float>& remoteness);

  /// Hides a gap of measured beams, in this scan and in every reference, predicts it, and learns
  /// from the outcome. `weight`, up to 1, is what the scan is worth. Returns what estimate()
  /// would have said before it learnt.
  std::vector<Estimate> run_trial(const Evidence& evidence, const scan2d::Gap& gap, float weight,
                                  Random& random);

  /// For a beam of the last gap that rests on no surface of the map, how good a guess it was: its
  /// bound before that was widened for safety. For any other beam, 0.
  [[nodiscard]] float guess_bound_m(std::size_t offset) const;

 private:
  void predict(const Evidence& evidence, const scan2d::Gap& gap, bool trial);

  HitModel model_;
  BeamBounds bounds_;
  HitFinder finder_;
  std::vector<RangePosterior> posteriors_;
  std::vector<RiskFeatures> risks_;
};

}  // namespace navmend::lidar
