#include "lidar/learned/learned_bounds.hpp"

#include <algorithm>
#include <numeric>

namespace navmend::lidar {
namespace {

constexpr float kLeastGuessM = 0.002F;  ///< Ranges are logged to the millimetre.

/// The mean and the median distance from the estimates at the sectors' edges to the beams outside.
std::pair<float, float> edge_misfits_m(const ScanLayout& layout, const float* inputs,
                                       const float* estimates_m) {
  std::vector<float> misfits_m;
  for (const ScanLayout::Run& run : layout.runs()) {
    const bool has_one_side = run.input_before == run.input_after;
    if (!has_one_side || run.input_before > 0) {
      misfits_m.push_back(std::abs(estimates_m[run.first] - inputs[run.input_before]));
    }
    if (!has_one_side || run.input_before == 0) {
      misfits_m.push_back(
          std::abs(estimates_m[run.first + run.count - 1] - inputs[run.input_after]));
    }
  }
  std::sort(misfits_m.begin(), misfits_m.end());
  return {std::accumulate(misfits_m.begin(), misfits_m.end(), 0.0F) /
              static_cast<float>(misfits_m.size()),
          misfits_m[(misfits_m.size() - 1) / 2]};
}

std::size_t class_of_guess(float guess_m, int classes) {
  constexpr int kLeastOctave = -7;
  return std::clamp(std::ilogb(guess_m), kLeastOctave, kLeastOctave + classes - 1) - kLeastOctave;
}

}  // namespace

std::vector<Symptoms> symptoms_of(const ScanLayout& layout, const float* inputs,
                                  const float* estimates_m, const float* spreads_m,
                                  const float* walls_m, float novelty_m) {
  constexpr std::size_t kRoughnessBeams = 3;  // To each side.
  const auto step_rad = static_cast<float>(std::abs(layout.fan().step_rad));
  const auto [mean_misfit_m, median_misfit_m] = edge_misfits_m(layout, inputs, estimates_m);
  std::vector<Symptoms> all(layout.target_beams().size());
  for (const ScanLayout::Run& run : layout.runs()) {
    const float before_m = inputs[run.input_before];
    const float after_m = inputs[run.input_after];
    const float* run_m = estimates_m + run.first;
    for (std::size_t i = 0; i < run.count; ++i) {
      const float unseen_rad = static_cast<float>(std::min(i + 1, run.count - i)) * step_rad;
      const float range_m = std::abs(run_m[i]);
      const float roughness_m =
          std::abs(run_m[i - std::min(i, kRoughnessBeams)] - run_m[i]) +
          std::abs(run_m[std::min(i + kRoughnessBeams, run.count - 1)] - run_m[i]);
      all[run.first + i].sizes_m = {1,
                                    range_m,
                                    spreads_m[run.first + i],
                                    mean_misfit_m,
                                    median_misfit_m,
                                    roughness_m,
                                    std::abs(run_m[i] - walls_m[run.first + i]),
                                    unseen_rad * std::abs(before_m - after_m),
                                    unseen_rad * range_m,
                                    novelty_m};
    }
  }
  return all;
}

float LearnedBounds::guess_m(const Symptoms& symptoms) const {
  return std::inner_product(weights_.begin(), weights_.end(), symptoms.sizes_m.begin(),
                            kLeastGuessM);
}

// The most likely weights if errors are exponential with the guess as their mean. The updates
// multiply, which keeps every weight positive (Fevotte and Idier, 2011).
void LearnedBounds::fit_weights(const std::vector<Trial>& trials) {
  constexpr int kPasses = 30;
  constexpr std::size_t kEnoughTrials = 20'000;
  const std::size_t stride = (trials.size() / kEnoughTrials) | 1;
  weights_.fill(0.1F);
  for (int pass = 0; pass < kPasses; ++pass) {
    std::array<double, Symptoms::kKinds> up = {};
    std::array<double, Symptoms::kKinds> down = {};
    for (std::size_t t = 0; t < trials.size(); t += stride) {
      const double inverse = 1 / guess_m(trials[t].symptoms);
      for (std::size_t i = 0; i < Symptoms::kKinds; ++i) {
        const double share = trials[t].symptoms.sizes_m[i] * inverse;
        up[i] += share * trials[t].error_m * inverse;
        down[i] += share;
      }
    }
    for (std::size_t i = 0; i < Symptoms::kKinds; ++i) {
      if (down[i] > 0) weights_[i] *= static_cast<float>(std::sqrt(up[i] / down[i]));
    }
  }
}

LearnedBounds::LearnedBounds(const std::vector<Trial>& trials) {
  constexpr float kPriorFactor = 10;
  constexpr std::uint32_t kNeverForget = 4'000'000;
  fit_weights(trials);
  Calibrator overall(kPriorFactor, kNeverForget);
  std::vector<Calibrator> classes(kClasses, overall);
  for (const Trial& trial : trials) {
    const float guessed_m = guess_m(trial.symptoms);
    overall.observe(trial.error_m, guessed_m);
    classes[class_of_guess(guessed_m, kClasses)].observe(trial.error_m, guessed_m);
  }
  // Neighbouring beams and scans err together, so a small class rests on a handful of scenes. It
  // may widen its bounds, but not narrow them.
  for (std::size_t i = 0; i < kClasses; ++i) {
    const bool is_small = classes[i].count() < std::max<std::size_t>(trials.size() / 20, 1000);
    factors_[i] = classes[i].count() < 100 ? 0 : classes[i].bound();
    if (is_small) factors_[i] = std::max(factors_[i], overall.bound());
  }
  Calibrator novelties(0, kNeverForget);
  for (const Trial& trial : trials) novelties.observe(trial.symptoms.sizes_m[Symptoms::kNovelty]);
  usual_novelty_m_ = novelties.quantile(0.9F);
}

float LearnedBounds::bound_m(const Symptoms& symptoms) const {
  // Calibration knows only scenes like those of the training log. Elsewhere the estimates cannot be
  // expected to be better than they are at the edges, or than the nearest scene is like this one.
  constexpr float kMisfitFactor = 3;
  constexpr float kNoveltyFactor = 6;
  const float guessed_m = guess_m(symptoms);
  return std::max({guessed_m * factors_[class_of_guess(guessed_m, kClasses)], kLeastGuessM,
                   kMisfitFactor * symptoms.sizes_m[Symptoms::kEdgeMedian],
                   kNoveltyFactor * (symptoms.sizes_m[Symptoms::kNovelty] - usual_novelty_m_)});
}

LearnedBounds LearnedBounds::read(PayloadReader& archive) {
  LearnedBounds bounds;
  archive(bounds.weights_, bounds.factors_, bounds.usual_novelty_m_);
  const auto is_sane = [](float value) { return value >= 0 && value < kInff; };
  require_stored(std::all_of(bounds.weights_.begin(), bounds.weights_.end(), is_sane) &&
                     std::all_of(bounds.factors_.begin(), bounds.factors_.end(), is_sane) &&
                     is_sane(bounds.usual_novelty_m_),
                 "a broken calibration");
  return bounds;
}

}  // namespace navmend::lidar
