#pragma once

#include <Eigen/Core>
#include <deque>

#include "localization/observation.hpp"

namespace navmend::localization {

/// Where the scanner is if the pose was right at some earlier time, by scan matching since.
struct Reference {
  Time start;
  Pose2 pose;
  Eigen::Matrix3d covariance;
  double slack_m = 0;  ///< See Observation.

  void predict(const Observation& seen);

  /// How many times the least error that it could show separates this pose from it.
  [[nodiscard]] double score(const Pose2& other, double tolerance_m) const;

  /// That least error, in the direction in which it knows least.
  [[nodiscard]] double least_error_m(double tolerance_m) const;
};

/// Tests a pose against scan matching, with no map. A Kalman filter follows the pose on the
/// matcher's steps. Every few seconds a copy of it stops listening to the pose, so a fault shows
/// against the copies from before it, however slowly it grows: a bank of state propagators, after
/// Brumback and Srinath (1987).
class DriftTest {
 public:
  explicit DriftTest(double tolerance_m) : tolerance_m_(tolerance_m) {}

  struct Result {
    const Reference* accuser = nullptr;  ///< Set if the pose is further from it than it can be.
    double error_m = kNaN;               ///< From the reference that differs most surely.
    double nearest_m = kNaN;  ///< From the one that agrees best. A correction leaves that small.
    double least_error_m = kInf;  ///< That could have shown over the last seconds.
  };

  /// The result holds until the next call.
  Result add(const Observation& seen, double extra_tolerance_m);

  /// Takes the next pose as right.
  void restart();

 private:
  void update(const Observation& seen);

  double tolerance_m_;
  std::optional<Reference> filter_;
  double innovation_m2_ = 0;  ///< The recent mean square.
  Persistence outlying_;
  std::deque<Reference> references_;  ///< The oldest first.
};

}  // namespace navmend::localization
