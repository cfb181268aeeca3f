#pragma once

#include <array>
#include <complex>
#include <optional>

#include "lidar/registration.hpp"

namespace navmend::lidar {

/// Predicts the scanner's step from one scan to the next, by odometry or as a repeat of the last
/// step, whichever has done better lately. It learns the odometry's scale and the scanner's mount
/// from the matched steps, so wrong odometry does no harm. It reads no stamps, which many logs have
/// in bursts.
class MotionModel {
 public:
  /// The better guess first.
  std::array<PosePrior, 2> predict(const std::optional<Pose2>& odom_from_scanner);

  /// Takes the step that followed the last predict(). Only a `matched` one is learnt from.
  void update(const Pose2& step, bool matched);

 private:
  using Complex = std::complex<double>;

  /// A predictor's recent misses, as root mean squares.
  struct Record {
    void add(const Pose2& guess, const Pose2& step);
    [[nodiscard]] PosePrior prior(const Pose2& guess) const;

    double position_m;
    double yaw_rad;
  };

  /// Least squares for `target = a * first + b * second`, which starts at a = 1 and b = 0.
  class Regression {
   public:
    void add(Complex first, Complex second, Complex target);
    [[nodiscard]] Complex operator()(Complex first, Complex second) const;

   private:
    double first_first_ = 0;
    double second_second_ = 0;
    Complex first_second_;
    Complex first_rest_;
    Complex second_rest_;
  };

  [[nodiscard]] Pose2 corrected(const Pose2& odometry_step) const;

  std::optional<Pose2> last_odometry_;
  std::optional<Pose2> odometry_step_;
  Pose2 last_step_;
  Record by_odometry_{0.05, 0.03};
  Record by_repeat_{0.1, 0.06};
  Regression
      way_;  ///< From the way and the turn: the mount's heading with the scale, and its lever.
  Regression turn_;  ///< From the turn and the way: the scale, and the pull to one side.
};

}  // namespace navmend::lidar
