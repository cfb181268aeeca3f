#pragma once

#include <optional>
#include <vector>

#include "navmend/lidar/blind_sectors.hpp"

namespace navmend::engine {

/// The least and the greatest of some values.
template <class T>
struct Extent {
  T least{};
  T most{};

  [[nodiscard]] bool varies() const { return least != most; }
};

struct ScanFindings {
  BeamFan fan;  ///< The commonest.
  Sectors blind;
  bool blind_is_given = false;
  Sectors doubtful;       ///< They never saw the scene, but may face a real wall or open space.
  std::size_t views = 0;  ///< How many different scenes that rests on.

  std::size_t scans = 0;
  std::size_t scans_with_pose = 0;
  bool odd_first_turn = false;  ///< The first scan's fan is unlike all later ones.
  Extent<std::size_t> beams;    ///< Over the scans, but for an odd first one.
  Extent<float> range_min_m;
  Extent<float> range_max_m;
  bool upside_down = false;

  /// Puts the user's sectors in the place of those found.
  void take_given(const Sectors& sectors) {
    blind = sectors;
    doubtful.clear();
    blind_is_given = true;
  }
};

/// Finds what `check` says of a scanner's stream.
class ScanSurvey {
 public:
  /// Without options it does not look for blind sectors, which is most of its work.
  explicit ScanSurvey(std::optional<lidar::BlindOptions> blind) : options_(blind) {}

  void add(const Scan& scan);

  /// Call once, after the last scan.
  [[nodiscard]] ScanFindings finish();

 private:
  void start_tally();

  std::optional<lidar::BlindOptions> options_;
  ScanFindings findings_;
  FanTally fans_;
  BeamFan first_fan_;
  std::vector<Scan> early_;  ///< They wait until the usual fan is known.
  std::optional<lidar::BlindTally> tally_;
};

}  // namespace navmend::engine
