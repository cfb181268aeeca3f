#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "navmend/engine/scan_survey.hpp"

namespace navmend::node {

/// Notices a saved sector that sees the scene, as after a payload was taken off or the scanner was
/// turned. Real obstacles are then being masked.
class SectorGuard {
 public:
  /// A range beyond `max_body_m` is scene.
  SectorGuard(const Sectors& saved, double max_body_m);

  void add(const Scan& scan);

  /// The sectors that have seen the scene in most scans for a while, within the last minute.
  [[nodiscard]] Sectors seeing() const;

 private:
  struct Guarded {
    Sector sector;
    BeamMask beams{};
    std::size_t least_beams = 0;  ///< That must see the scene for a scan to count.
    double recent_share = 0;      ///< Of the scans that count.
    std::optional<Time> last_seeing{};
  };

  void aim(const BeamFan& fan);

  std::vector<Guarded> guarded_;
  double max_body_m_;
  BeamFan fan_;
};

/// Finds the sectors that `check` would find in the scans so far.
class SectorProposer {
 public:
  explicit SectorProposer(const lidar::BlindOptions& options) : survey_(options) {}

  /// Takes a placed scan. Every few seconds of them, it gives its findings.
  std::optional<engine::ScanFindings> add(const Scan& scan);

 private:
  engine::ScanSurvey survey_;
  std::optional<Time> last_proposal_;
};

}  // namespace navmend::node
