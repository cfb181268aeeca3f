#include "track/online/linear_expert.hpp"

namespace navmend::track {
namespace {

constexpr double kLeverM = 0.1;  ///< Gives an angle the size of a move, as a sensor's offset does.
constexpr int kTurnTerms = 7;

int turn_lags(int lags) { return (lags + 1) / 2; }

int feature_count(const LinearExpert::Design& design) {
  switch (design.inputs) {
    case LinearExpert::Inputs::kShared:
      return design.lags;
    case LinearExpert::Inputs::kTurning:
      return design.lags + 2 * turn_lags(design.lags) + kTurnTerms;
    case LinearExpert::Inputs::kJoint:
      break;
  }
  return 4 * design.lags;
}

/// Terms for turning: a rotation couples each horizontal axis to the other's moves, and the path
/// follows a heading that differs from the direction of motion.
Eigen::VectorXd turning_terms(const MotionFrame& frame, int axis, int lags) {
  const int few = turn_lags(lags);
  const auto own = frame.moves.col(axis);
  const auto other = frame.moves.col(axis == 0 ? 1 : 0);
  const auto turns = frame.turns.head(few);
  const double bend = axis == 2 ? square(frame.bend_rad) : frame.bend_rad;
  const double nose_own = axis == 0 ? frame.facing_x : frame.facing_y;
  const double nose_other = axis == 0 ? frame.facing_y : frame.facing_x;
  const double speeding_up =
      (frame.moves(0, 0) - frame.moves(few, 0)) / (frame.stride_m + 5 * frame.roughness_m);

  Eigen::VectorXd terms(2 * few + kTurnTerms);
  terms << turns * (kLeverM * nose_other), other.head(few) * bend,
      other[0] * turns[0],                                          // Now,
      other[0] * turns.mean(),                                      // of late,
      other[0] * frame.turns.head(lags).mean(),                     // and over the history.
      frame.stride_m * nose_own * frame.facing_x,                   // Slip.
      axis == 1 ? frame.stride_m * frame.facing_x                   // A yaw offset of the mount.
                : own.head(few).mean() * std::abs(frame.bend_rad),  // Slowing in bends.
      frame.roughness_m,                                            // Noise that passes for speed.
      (own[0] - own[few]) * speeding_up;
  return terms;
}

}  // namespace

LinearExpert::LinearExpert(const Design& design, int horizon)
    : design_(design),
      horizon_(horizon),
      ridges_(design.inputs == Inputs::kShared ? 2 : 3, {feature_count(design), horizon}) {}

Eigen::VectorXd LinearExpert::features(const MotionFrame& frame, int axis) const {
  const int lags = design_.lags;
  Eigen::VectorXd x(feature_count(design_));
  x.head(lags) = frame.moves.col(axis).head(lags);
  if (design_.inputs == Inputs::kJoint) {
    x.tail(3 * lags) << frame.moves.col((axis + 1) % 3).head(lags),
        frame.moves.col((axis + 2) % 3).head(lags),
        frame.turns.head(lags) * (kLeverM * frame.facing_x);
  } else if (design_.inputs == Inputs::kTurning) {
    x.tail(x.size() - lags) = turning_terms(frame, axis, lags);
  }
  return x;
}

Path LinearExpert::predict(const MotionFrame& frame) const {
  Path correction = Path::Zero(horizon_, 3);
  for (int axis = 0; axis < frame.axes; ++axis) {
    ridges_[ridge_of(axis)].predict(features(frame, axis).data(), correction.col(axis).data());
  }
  return correction;
}

void LinearExpert::learn(const MotionFrame& frame, const Path& correction,
                         const RowWeight& row_weight) {
  for (int axis = 0; axis < frame.axes; ++axis) {
    ridges_[ridge_of(axis)].add(features(frame, axis).data(), correction.col(axis).data(),
                                row_weight.weight);
  }
  if (++unsolved_rows_ < design_.rows_per_solve) return;
  unsolved_rows_ = 0;
  for (std::size_t i = 0; i <= ridge_of(frame.axes - 1); ++i) {
    ridges_[i].solve(design_.penalty * row_weight.noise_m);
    ridges_[i].forget(std::exp(-design_.rows_per_solve / design_.memory_rows));
  }
}

void LinearExpert::serialize(Archive& archive) {
  archive(ridges_);
  archive.within(unsolved_rows_, 0, design_.rows_per_solve);
}

}  // namespace navmend::track
