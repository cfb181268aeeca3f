#include "lidar/learned/familiar_scenes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace navmend::lidar {
namespace {

constexpr std::size_t kSceneParts = 16;
constexpr std::size_t kMostScenes = 2048;  ///< 200 kB in a model file.

using SceneOutline = std::array<float, kSceneParts>;

/// The mean range in each of some equal parts of the view.
SceneOutline scene_outline(const float* inputs, std::size_t count) {
  SceneOutline outline;
  for (std::size_t part = 0; part < kSceneParts; ++part) {
    const std::size_t first = part * count / kSceneParts;
    const std::size_t end = std::max((part + 1) * count / kSceneParts, first + 1);
    outline[part] =
        std::accumulate(inputs + first, inputs + end, 0.0F) / static_cast<float>(end - first);
  }
  return outline;
}

}  // namespace

FamiliarScenes::FamiliarScenes(learn::MatrixView inputs) : inputs_(inputs.columns) {
  learn::Matrix outlines(0, kSceneParts);
  const std::size_t count = std::min(inputs.rows, kMostScenes);
  for (std::size_t i = 0; i < count; ++i) {
    outlines.append(scene_outline(inputs.row(i * inputs.rows / count), inputs_).data());
  }
  learn::LearnerOptions options;
  options.n_neighbors = 1;
  options.metric = learn::Metric::kManhattan;
  recall_ = learn::fit(learn::Method::kKnn, {outlines.view(), outlines.view()}, options);
}

float FamiliarScenes::novelty_m(const float* inputs) const {
  const SceneOutline outline = scene_outline(inputs, inputs_);
  SceneOutline nearest;
  SceneOutline spread;
  recall_->predict_row(outline.data(), nearest.data(), spread.data());
  float sum_m = 0;
  for (std::size_t i = 0; i < kSceneParts; ++i) sum_m += std::abs(outline[i] - nearest[i]);
  return sum_m / kSceneParts;
}

FamiliarScenes FamiliarScenes::read(PayloadReader& archive, std::size_t inputs) {
  FamiliarScenes scenes;
  scenes.inputs_ = inputs;
  scenes.recall_ = learn::Regressor::read(archive);
  require_stored(
      scenes.recall_->inputs() == kSceneParts && scenes.recall_->outputs() == kSceneParts,
      "broken outlines of its scenes");
  return scenes;
}

}  // namespace navmend::lidar
