#pragma once

#include "track/forecaster.hpp"
#include "track/paper/axis_learner.hpp"

namespace navmend::track {

/// A weighted mean of fitted learners: a single one, or the folds of `mmp`.
class Committee final : public Forecaster {
 public:
  struct Member {
    Method method = Method::kArma;
    double weight = 1;
    std::shared_ptr<AxisLearner> level;     ///< For x and for y, since a frame may face any way.
    std::shared_ptr<AxisLearner> vertical;  ///< Null if the track was flat; `level` then serves.
  };

  /// The weights add up to 1. Without members, it is only to be loaded.
  explicit Committee(const Shape& shape, std::vector<Member> members = {})
      : shape_(shape), members_(std::move(members)) {}

  [[nodiscard]] Prediction predict(const Window& window) const override;
  void serialize(Archive& archive) override;

 private:
  Shape shape_;
  std::vector<Member> members_;
};

}  // namespace navmend::track
