#pragma once

#include <array>
#include <complex>
#include <optional>

#include "navmend/slam/detail/registration.hpp"

namespace navmend::slam {

/// Predicts the scanner's step from one scan to the next, by odometry or as a repeat of the last
/// step, whichever has done better lately. From the matched steps it learns the odometry's scale,
/// how many scans it runs ahead, and the scanner's mount, so wrong odometry does no harm. It reads
/// no stamps, which many logs have in bursts.
class MotionModel {
 public:
  /// The better guess first.
  std::array<PosePrior, 2> predict(const std::optional<Pose2>& odom_from_scanner);

  /// Takes the step that followed the last predict(), and its Match::min_eigenvalue.
  void update(const Pose2& step, double min_eigenvalue);

  /// Whether the last predict() had a step by odometry.
  [[nodiscard]] bool has_odometry() const { return has_odometry_; }

 private:
  using Complex = std::complex<double>;

  /// A predictor's recent misses, as root mean squares.
  struct Record {
    void add(const Pose2& guess, const Pose2& step, double weight);
    [[nodiscard]] PosePrior prior(const Pose2& guess) const;

    double position_m;
    double yaw_rad;
  };

  /// Ridge regression that starts by returning its first term, and slowly forgets.
  class Regression {
   public:
    static constexpr std::size_t kTerms = 4;
    using Terms = std::array<Complex, kTerms>;

    void add(const Terms& terms, Complex target, double weight);
    [[nodiscard]] Complex operator()(const Terms& terms) const;

   private:
    std::array<Complex, kTerms * kTerms> products_{};
    Terms moments_{};
    Terms corrections_{};
  };

  [[nodiscard]] Regression::Terms way_terms() const;
  [[nodiscard]] Regression::Terms turn_terms() const;
  [[nodiscard]] Pose2 by_odometry() const;

  std::optional<Pose2> last_odometry_;
  std::array<Pose2, 3> told_;  ///< The odometry's last steps, newest first.
  bool has_odometry_ = false;
  Pose2 last_step_;
  Record odometry_record_{0.05, 0.03};
  Record repeat_record_{0.1, 0.06};
  Regression way_;  ///< As a complex number, so that a factor also turns it by the mount's heading.
  Regression turn_;
};

}  // namespace navmend::slam
