#include "navmend/slam/detail/motion_model.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

namespace navmend::slam {

using scan2d::distance_m;
using scan2d::separation_m;

namespace {

constexpr double kLongestStepM = 10;  ///< Odometry that jumps further has been reset.

std::complex<double> way_of(const Pose2& step) { return {step.x_m, step.y_m}; }

}  // namespace

void MotionModel::Record::add(const Pose2& guess, const Pose2& step, double weight) {
  const auto follow = [rate = 0.05 * weight](double& level, double miss) {
    const double held = std::min(std::abs(miss), 5 * level + 0.02);  // One jump says little.
    level = std::sqrt((1 - rate) * square(level) + rate * square(held));
  };
  follow(position_m, distance_m(guess, step));
  follow(yaw_rad, wrap_angle(guess.yaw_rad - step.yaw_rad));
}

PosePrior MotionModel::Record::prior(const Pose2& guess) const {
  // Matches lean towards their prior, so the misses understate its error. The added terms keep the
  // prior from growing ever tighter.
  return {guess, position_m + 0.005 + 0.03 * guess.distance_m(),
          yaw_rad + 0.005 + 0.05 * std::abs(guess.yaw_rad)};
}

void MotionModel::Regression::add(const Terms& terms, Complex target, double weight) {
  constexpr double kKeep = 0.999;
  constexpr double kRidge = 0.003;  // As much as a step of a slow robot.
  using Square = Eigen::Matrix<Complex, kTerms, kTerms>;
  using Column = Eigen::Matrix<Complex, kTerms, 1>;
  const Eigen::Map<const Column> given(terms.data());
  Eigen::Map<Square> products(products_.data());
  Eigen::Map<Column> moments(moments_.data());
  products = kKeep * products + weight * given.conjugate() * given.transpose();
  moments = kKeep * moments + weight * (target - terms[0]) * given.conjugate();
  Eigen::Map<Column>(corrections_.data()) =
      Square(products + kRidge * Square::Identity()).llt().solve(moments);
}

MotionModel::Complex MotionModel::Regression::operator()(const Terms& terms) const {
  Complex sum = terms[0];
  for (std::size_t i = 0; i < kTerms; ++i) sum += corrections_[i] * terms[i];
  return sum;
}

MotionModel::Regression::Terms MotionModel::way_terms() const {
  const Complex lever_swing = std::polar(1.0, told_[0].yaw_rad) - 1.0;
  return {way_of(told_[0]), way_of(told_[1]), way_of(told_[2]), lever_swing};
}

MotionModel::Regression::Terms MotionModel::turn_terms() const {
  return {told_[0].yaw_rad, told_[1].yaw_rad, told_[2].yaw_rad, told_[0].x_m};
}

Pose2 MotionModel::by_odometry() const {
  const Complex way = way_(way_terms());
  return {way.real(), way.imag(), wrap_angle(turn_(turn_terms()).real())};
}

std::array<PosePrior, 2> MotionModel::predict(const std::optional<Pose2>& odom_from_scanner) {
  const Pose2 told = last_odometry_ && odom_from_scanner
                         ? last_odometry_->inverse() * *odom_from_scanner
                         : Pose2{kNaN};
  last_odometry_ = odom_from_scanner;
  const bool had_odometry =
      std::exchange(has_odometry_, told.is_finite() && told.distance_m() < kLongestStepM);

  const PosePrior repeat = repeat_record_.prior(last_step_);
  if (!has_odometry_) return {repeat, repeat_record_.prior({})};
  told_ = {told, had_odometry ? told_[0] : told, had_odometry ? told_[1] : told};
  const PosePrior odometry = odometry_record_.prior(by_odometry());
  const auto sigma_m = [](const Record& record) { return record.position_m + 3 * record.yaw_rad; };
  // Odometry also knows when the robot starts and stops, so it wins unless it is far worse.
  if (sigma_m(odometry_record_) < 1.5 * sigma_m(repeat_record_)) return {odometry, repeat};
  return {repeat, odometry};
}

void MotionModel::update(const Pose2& step, double min_eigenvalue) {
  constexpr double kFairEigenvalue = 10;
  const double weight =
      std::max(min_eigenvalue, 0.0) / (std::max(min_eigenvalue, 0.0) + kFairEigenvalue);
  repeat_record_.add(last_step_, step, weight);
  if (has_odometry_) {
    const Pose2 guess = by_odometry();
    // A slip or a false match counts for little.
    const PosePrior usual = odometry_record_.prior(guess);
    const double innovation = separation_m(guess, step) / (3 * (usual.position_m + usual.yaw_rad));
    way_.add(way_terms(), way_of(step), weight / (1 + square(innovation)));
    turn_.add(turn_terms(), step.yaw_rad, weight / (1 + square(innovation)));
    odometry_record_.add(guess, step, weight);
  }
  // Without a match, the robot is taken to slow down.
  last_step_ = min_eigenvalue > 0 ? step : interpolate({}, step, 0.8);
}

}  // namespace navmend::slam
