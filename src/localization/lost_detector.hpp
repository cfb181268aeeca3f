#pragma once

#include "localization/drift_test.hpp"
#include "localization/kidnap_test.hpp"
#include "localization/map_test.hpp"
#include "navmend/data/detail/pose_check.hpp"

namespace navmend::localization {

/// Weighs the tests of a pose against each other, and says whether it is lost.
class LostDetector {
 public:
  explicit LostDetector(double tolerance_m) : tolerance_m_(tolerance_m), drift_(tolerance_m) {}

  void set_map(std::shared_ptr<const OccupancyGrid> map);

  struct Result {
    PoseCheck check;
    bool is_suspect = false;       ///< A test accuses the pose, perhaps not yet for long enough.
    double nearest_m = kNaN;       ///< From the nearest place that the scans support.
    std::optional<Pose2> place{};  ///< Where the map puts the scanner.
    Time found_since{};            ///< When the pose came right, if it has just stopped being lost.
  };

  /// While the scanner's mount is unknown, only an error that no mount could explain counts.
  Result add(const Observation& seen, const Points& dense, bool knows_mount);

  /// Whether the map confirms this pose as it stands.
  [[nodiscard]] bool fits_map(const Observation& seen) const;

  /// Forgets the past, but not that the pose is lost.
  void restart();

  [[nodiscard]] bool is_lost() const { return is_lost_; }

 private:
  /// Whether the map says that the pose is right and this reference wrong.
  [[nodiscard]] bool map_overrules(const Reference& reference, const Observation& seen,
                                   const MapTest::Result& by_map) const;
  [[nodiscard]] bool has_recovered(const Observation& seen, const MapTest::Result& by_map,
                                   const DriftTest::Result& by_drift);

  double tolerance_m_;
  DriftTest drift_;
  KidnapTest kidnap_;
  std::optional<MapTest> map_;
  std::shared_ptr<const OccupancyGrid> newer_map_;
  Time map_time_;

  bool is_lost_ = false;
  std::optional<Reference> accuser_;  ///< Where scan matching has the scanner, while it is lost.
  bool was_corrected_ = false;        ///< The pose has leapt since it was lost.
  Pose2 last_pose_;
  double worst_m_ = 0;  ///< The furthest that it has been from the accuser.
  Persistence suspect_;
  Persistence recovered_;
};

}  // namespace navmend::localization
