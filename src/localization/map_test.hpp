#pragma once

#include "localization/global_search.hpp"
#include "localization/observation.hpp"

namespace navmend::localization {

/// Tests a pose against a map. It follows the scanner in the map by itself, and asks whether that
/// place fits the scans better than the pose does. A poor fit alone may be the map's fault, so it
/// counts only while nothing has confirmed the pose, or when it lasts.
class MapTest {
 public:
  MapTest(std::shared_ptr<const OccupancyGrid> map, double tolerance_m);
  MapTest(const MapTest&) = delete;
  MapTest& operator=(const MapTest&) = delete;

  /// Takes a newer version of the map.
  void set_map(std::shared_ptr<const OccupancyGrid> map);

  struct Result {
    double fit = kNaN;  ///< Of the pose; NaN where too little of the scan is in the map.
    bool accuses = false;
    bool confirms = false;
    std::optional<Pose2> place{};  ///< Where the scanner is, if that is known.
  };

  Result add(const Observation& seen, double extra_tolerance_m);

  /// The fit of a scan at a pose, or as close to it as a sound localizer would be.
  [[nodiscard]] Agreement agreement_near(const Points& points, const Pose2& pose) const;

  /// Forgets that the pose was confirmed, and where the scanner was.
  void restart();

 private:
  /// A place in the map that is followed from scan to scan.
  struct Track {
    Pose2 pose;
    bool is_trusted = false;  ///< It was the confirmed pose, or has been proven against the pose.
    bool is_unique = false;   ///< Or else the search found no other place like it.
    double way_m = 0;         ///< For which it has fitted.
    double lead = 0;          ///< Its recent fit, less the pose's.
  };

  void search(const Observation& seen, bool is_needed);

  LikelihoodField field_;
  double tolerance_m_;
  std::optional<Track> track_;
  bool is_confirmed_ = false;
  bool was_ever_confirmed_ = false;
  Persistence fitting_;
  Persistence contradicted_;
  double contradicted_way_m_ = 0;

  std::optional<GlobalSearch> search_;
  Pose2 since_search_;  ///< The steps since its scan.
  Persistence adrift_;
  double next_search_s_ = 0;  ///< Of being adrift.
};

}  // namespace navmend::localization
