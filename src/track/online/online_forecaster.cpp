#include "track/online/online_forecaster.hpp"

#include <algorithm>
#include <array>

namespace navmend::track {
namespace {

// Prediction::parts, in the motion frame: each expert's correction to the base path, then that
// path, then their blend.
constexpr int kLongMemory = 3;
constexpr int kShortMemory = 3;
constexpr int kNeuralPart = kLongMemory + kShortMemory;
constexpr int kRoutePart = kNeuralPart + 1;
constexpr int kExperts = kRoutePart + 1;
constexpr int kBasePart = kExperts;
constexpr int kBlendPart = kBasePart + 1;

/// Errors below this share of the usual one count alike, or a lucky row would outweigh the rest.
constexpr double kErrorFloor = 0.2;

std::array<double, kExperts> expert_outputs(const std::vector<Path>& parts, int step, int axis) {
  std::array<double, kExperts> values{};
  for (int i = 0; i < kExperts; ++i) values[i] = parts[i](step, axis);
  return values;
}

/// The path before the blends have learnt anything.
Path prior_blend(const std::vector<Path>& parts) {
  return parts[kBasePart] + 0.25 * (parts[kNeuralPart] + parts[kRoutePart]);
}

}  // namespace

OnlineForecaster::OnlineForecaster(int history, int horizon)
    : horizon_(horizon),
      neural_(history - 1, horizon),
      route_(history - 1, horizon),
      blends_(3 * horizon, {kExperts, 1}),
      usual_{Eigen::VectorXd::Constant(horizon, kTinyM)} {
  using Inputs = LinearExpert::Inputs;
  const int lags = history - 1;
  // The large regressions solve at intervals that share no factor, and so seldom in the same row.
  long_memory_ = {{{Inputs::kShared, lags, 1000, 0.003, 4}, horizon},
                  {{Inputs::kTurning, lags, 1000, 0.03, 9}, horizon},
                  {{Inputs::kJoint, lags, 1000, 0.1, 17}, horizon}};
  short_memory_ = {{{Inputs::kShared, lags, 30, 3, 1}, horizon},
                   {{Inputs::kShared, Window::length(history), 200, 5, 5}, horizon},
                   {{Inputs::kTurning, lags, 150, 5, 4}, horizon}};
}

Prediction OnlineForecaster::predict(const Window& window) const {
  const MotionFrame frame(window);
  std::vector<Path> parts;
  parts.reserve(kBlendPart + 1);
  for (const LinearExpert& expert : long_memory_) parts.push_back(expert.predict(frame));
  const Path mean = (parts[0] + parts[1] + parts[2]) / kLongMemory;
  for (Path& part : parts) part -= mean;
  const Path steady = frame.to_local(constant_velocity(window, horizon_));
  const Path base = steady + mean;

  for (const LinearExpert& expert : short_memory_) parts.push_back(expert.predict(frame));
  parts.push_back(neural_.predict(frame, base, usual_));
  parts.push_back(frame.to_local(route_.recall(window, frame.to_world(base))));
  double spread_m = 0;
  for (const Path& part : parts) spread_m += part.row(horizon_ - 1).norm() / kExperts;
  parts.push_back(base);

  Path path = prior_blend(parts);
  for (int step = 0; step < horizon_; ++step) {
    for (int axis = 0; axis < frame.axes; ++axis) {
      double correction_m = 0;
      blends_[3 * step + axis].predict(expert_outputs(parts, step, axis).data(), &correction_m);
      path(step, axis) += correction_m;
    }
  }
  parts.push_back(path);
  return {frame.to_world(steady + trust() * (path - steady)), spread_m, std::move(parts)};
}

// Full once the errors are a tenth below those of constant velocity, none a tenth above.
double OnlineForecaster::trust() const {
  return std::clamp(5.5 - 5 * (own_error_m_ + 1.1 * kTinyM) / (steady_error_m_ + kTinyM), 0.0, 1.0);
}

void OnlineForecaster::learn(const Window& window, const Prediction& prediction,
                             const Path& truth) {
  constexpr int kSettlingRows = 30;  // The base path's residuals mean little before this.
  // Learning at rest would make the regressions forget what they learnt while driving.
  if (window.moves.isZero(0) && truth.isZero(0)) return;

  const MotionFrame frame(window);
  const Path local = frame.to_local(truth);
  const Path& base = prediction.parts[kBasePart];
  const Eigen::VectorXd errors_m = (local - prediction.parts[kBlendPart]).rowwise().norm();
  const RowWeight row_weight = weigh(errors_m, frame);

  const Path steady_residual = frame.to_local(truth - constant_velocity(window, horizon_));
  constexpr double kTrustKept = 0.98;
  own_error_m_ = kTrustKept * own_error_m_ + errors_m.mean();
  steady_error_m_ = kTrustKept * steady_error_m_ + steady_residual.rowwise().norm().mean();
  for (LinearExpert& expert : long_memory_) expert.learn(frame, steady_residual, row_weight);
  for (LinearExpert& expert : short_memory_) expert.learn(frame, local - base, row_weight);
  if (rows_ > kSettlingRows) {
    neural_.learn(frame, base, local, usual_);
    route_.remember(window, frame.to_world(base), truth);
  }
  learn_blends(prediction.parts, local, errors_m, frame.axes);
}

RowWeight OnlineForecaster::weigh(const Eigen::VectorXd& errors_m, const MotionFrame& frame) {
  constexpr double kMeanRows = 150;
  // Errors fall fast at first, so the early means cover only the latest fifth of the rows.
  const double share = 1 / std::min(1 + static_cast<double>(rows_++) / 5, kMeanRows);
  usual_.errors_m.array() += share * (errors_m.array() + kTinyM - usual_.errors_m.array());
  usual_.roughness_m += share * (frame.roughness_m - usual_.roughness_m);

  // A smooth track, whose changes far exceed its errors, needs large coefficients to follow them.
  const double first_m = usual_.errors_m[0];
  const double mean_m = usual_.errors_m.mean();
  const double noisiness = std::min(1.0, first_m / usual_.roughness_m);
  // With fewer rows than coefficients, a regression would follow anything.
  constexpr double kFewRows = 20;
  const double early_factor =
      1 + 100 * square(square(std::min(1.0, kFewRows / static_cast<double>(rows_))));
  return {first_m / (mean_m * (errors_m.mean() + kErrorFloor * mean_m)),
          first_m * square(noisiness) * early_factor};
}

void OnlineForecaster::learn_blends(const std::vector<Path>& parts, const Path& truth,
                                    const Eigen::VectorXd& errors_m, int axes) {
  constexpr int kRowsPerSolve = 4;
  constexpr double kMemoryRows = 500;
  constexpr double kPenalty = 5;
  const Path residual = truth - prior_blend(parts);
  for (int step = 0; step < horizon_; ++step) {
    const double usual_m = usual_.errors_m[step];
    const double weight = 1 / (usual_m * (errors_m[step] + kErrorFloor * usual_m));
    for (int axis = 0; axis < axes; ++axis) {
      learn::Ridge& blend = blends_[3 * step + axis];
      blend.add(expert_outputs(parts, step, axis).data(), &residual(step, axis), weight);
      if (rows_ % kRowsPerSolve != 0) continue;
      blend.solve(kPenalty);
      blend.forget(1 - kRowsPerSolve / kMemoryRows);
    }
  }
}

void OnlineForecaster::serialize(Archive& archive) {
  archive(long_memory_, short_memory_, neural_, route_, blends_);
  for (double& error_m : usual_.errors_m) archive.within(error_m, kTinyM / 2, kInf);
  archive.within(usual_.roughness_m, kTinyM / 2, kInf);
  archive.within(own_error_m_, 0.0, kInf);
  archive.within(steady_error_m_, 0.0, kInf);
  archive.count(rows_);
}

}  // namespace navmend::track
