#include "track/paper/committee.hpp"

namespace navmend::track {

Prediction Committee::predict(const Window& window) const {
  const Eigen::MatrixXd level = window.moves.leftCols(2);
  const Eigen::MatrixXd vertical = window.moves.col(2);
  Prediction prediction{Path::Zero(shape_.horizon, 3), 0, {}};
  double end_squares = 0;
  Path path = prediction.path;
  for (const Member& member : members_) {
    path.leftCols(2) = member.level->predict(level);
    if (!window.is_flat()) {
      path.col(2) = (member.vertical ? member.vertical : member.level)->predict(vertical);
    }
    prediction.path += member.weight * path;
    end_squares += member.weight * path.bottomRows(1).squaredNorm();
  }
  if (members_.size() > 1) {
    prediction.spread_m =
        std::sqrt(std::max(0.0, end_squares - prediction.path.bottomRows(1).squaredNorm()));
  }
  return prediction;
}

void Committee::serialize(Archive& archive) {
  auto count = static_cast<int>(members_.size());
  archive.within(count, 1, static_cast<int>(kLearners.size()) * TrainOptions::kMostFolds);
  members_.resize(count);
  for (Member& member : members_) {
    bool has_vertical = member.vertical != nullptr;
    archive.within(member.method, kLearners.front(), kLearners.back());
    archive.within(member.weight, 0.0, 1.0);
    archive(has_vertical);
    if (!member.level) {
      member.level = AxisLearner::make(member.method, shape_);
      if (has_vertical) member.vertical = AxisLearner::make(member.method, shape_);
    }
    archive(*member.level);
    if (has_vertical) archive(*member.vertical);
  }
}

}  // namespace navmend::track
