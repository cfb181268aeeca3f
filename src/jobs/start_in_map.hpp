#pragma once

#include <map>
#include <optional>
#include <string>

#include "navmend/data/sample.hpp"

namespace navmend::jobs {

/// Finds where a log's own localizer puts each scanner's first scan in the map.
class StartInMap {
 public:
  /// Takes every sample of a pass, with scans placed.
  void add(const Sample& sample);

  /// Empty if the log has no pose in the map, or the scanner has no odometry to carry one back.
  [[nodiscard]] std::optional<Pose2> of(const std::string& scanner) const;

 private:
  std::map<std::string, std::optional<Pose2>> first_scans_;  ///< By odometry, like the next.
  std::optional<Pose2> odom_from_base_;                      ///< At the latest scan.
  std::optional<Pose2> map_from_odom_;
};

}  // namespace navmend::jobs
