#include "lidar/motion_model.hpp"

#include <algorithm>

namespace navmend::lidar {
namespace {

constexpr double kLongestStepM = 10;  ///< Odometry that jumps further has been reset.

std::complex<double> lever_swing(double turn_rad) { return std::polar(1.0, turn_rad) - 1.0; }

}  // namespace

void MotionModel::Record::add(const Pose2& guess, const Pose2& step) {
  const auto follow = [](double& level, double miss) {
    constexpr double kRate = 0.05;
    const double held = std::min(std::abs(miss), 5 * level + 0.02);  // One jump says little.
    level = std::sqrt((1 - kRate) * square(level) + kRate * square(held));
  };
  follow(position_m, distance_m(guess, step));
  follow(yaw_rad, wrap_angle(guess.yaw_rad - step.yaw_rad));
}

PosePrior MotionModel::Record::prior(const Pose2& guess) const {
  return {guess, position_m + 0.005 + 0.03 * guess.distance_m(),
          yaw_rad + 0.005 + 0.05 * std::abs(guess.yaw_rad)};
}

void MotionModel::Regression::add(Complex first, Complex second, Complex target) {
  constexpr double kKeep = 0.999;
  first_first_ = kKeep * first_first_ + std::norm(first);
  second_second_ = kKeep * second_second_ + std::norm(second);
  first_second_ = kKeep * first_second_ + std::conj(first) * second;
  first_rest_ = kKeep * first_rest_ + std::conj(first) * (target - first);
  second_rest_ = kKeep * second_rest_ + std::conj(second) * (target - first);
}

MotionModel::Complex MotionModel::Regression::operator()(Complex first, Complex second) const {
  constexpr double kRidge = 0.02;  // As much as a few steps of a slow robot.
  const double p = first_first_ + kRidge;
  const double q = second_second_ + kRidge;
  const double determinant = p * q - std::norm(first_second_);
  const Complex a = (q * first_rest_ - first_second_ * second_rest_) / determinant;
  const Complex b = (p * second_rest_ - std::conj(first_second_) * first_rest_) / determinant;
  return first + a * first + b * second;
}

Pose2 MotionModel::corrected(const Pose2& odometry_step) const {
  const Complex way =
      way_({odometry_step.x_m, odometry_step.y_m}, lever_swing(odometry_step.yaw_rad));
  return {way.real(), way.imag(), turn_(odometry_step.yaw_rad, odometry_step.x_m).real()};
}

std::array<PosePrior, 2> MotionModel::predict(const std::optional<Pose2>& odom_from_scanner) {
  odometry_step_.reset();
  if (last_odometry_ && odom_from_scanner) {
    const Pose2 step = last_odometry_->inverse() * *odom_from_scanner;
    if (step.is_finite() && step.distance_m() < kLongestStepM) odometry_step_ = step;
  }
  last_odometry_ = odom_from_scanner;

  const PosePrior repeat = by_repeat_.prior(last_step_);
  if (!odometry_step_) return {repeat, by_repeat_.prior({})};
  const PosePrior odometry = by_odometry_.prior(corrected(*odometry_step_));
  const auto doubt_m = [](const Record& record) { return record.position_m + 3 * record.yaw_rad; };
  // Odometry also knows when the robot starts and stops, so it is given the benefit of the doubt.
  if (doubt_m(by_odometry_) < 1.5 * doubt_m(by_repeat_)) return {odometry, repeat};
  return {repeat, odometry};
}

void MotionModel::update(const Pose2& step, bool matched) {
  if (matched) {
    by_repeat_.add(last_step_, step);
    if (const std::optional<Pose2>& told = odometry_step_) {
      by_odometry_.add(corrected(*told), step);
      if (separation_m(*told, {}) < 3 * separation_m(step, {}) + 0.1) {
        way_.add({told->x_m, told->y_m}, lever_swing(told->yaw_rad), {step.x_m, step.y_m});
        turn_.add(told->yaw_rad, told->x_m, step.yaw_rad);
      }
    }
  }
  last_step_ = matched ? step : interpolate({}, step, 0.8);
}

}  // namespace navmend::lidar
