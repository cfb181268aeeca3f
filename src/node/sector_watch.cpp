#include "node/sector_watch.hpp"

#include <algorithm>

namespace navmend::node {
namespace {

/// A sector's edge beams flicker between body and scene, and a user adds a margin. So a scan counts
/// only if this much of the sector sees the scene, or this share of a narrow one.
constexpr double kSeeingWidthDeg = 8;
constexpr double kSeeingShare = 0.4;
constexpr std::size_t kLeastSeeingBeams = 3;

/// The warning comes after 14 such scans in a row.
constexpr double kRisePerScan = 0.05;
constexpr double kWarningShare = 0.5;

/// It outlasts a narrow aisle, where the scene is as near as the body.
constexpr Duration kWarningHeld = std::chrono::seconds(60);

constexpr Duration kProposalPeriod = std::chrono::seconds(5);

}  // namespace

SectorGuard::SectorGuard(const Sectors& saved, double max_body_m) : max_body_m_(max_body_m) {
  for (const Sector& sector : saved) guarded_.push_back({sector});
}

void SectorGuard::aim(const BeamFan& fan) {
  fan_ = fan;
  for (Guarded& one : guarded_) {
    one.beams = mask_of({one.sector}, fan);
    const auto count = static_cast<double>(std::count(one.beams.begin(), one.beams.end(), 1));
    const double least =
        std::min(kSeeingShare * count, kSeeingWidthDeg / degrees(std::abs(fan.step_rad)));
    one.least_beams = std::max(static_cast<std::size_t>(std::ceil(least)), kLeastSeeingBeams);
  }
}

void SectorGuard::add(const Scan& scan) {
  if (scan.size() != fan_.count || !scan.fan().matches(fan_)) aim(scan.fan());
  for (Guarded& one : guarded_) {
    std::size_t seeing_beams = 0;
    for (std::size_t beam = 0; beam < scan.size(); ++beam) {
      if (one.beams[beam] == 0) continue;
      const float range_m = scan.range_m(beam);
      if (std::isfinite(range_m) && range_m > max_body_m_) ++seeing_beams;
    }
    const double counts = seeing_beams >= one.least_beams ? 1 : 0;
    one.recent_share += kRisePerScan * (counts - one.recent_share);
    if (one.recent_share > kWarningShare) one.last_seeing = scan.time;
    if (one.last_seeing && std::chrono::abs(scan.time - *one.last_seeing) > kWarningHeld) {
      one.last_seeing.reset();
    }
  }
}

Sectors SectorGuard::seeing() const {
  Sectors sectors;
  for (const Guarded& one : guarded_) {
    if (one.last_seeing) sectors.push_back(one.sector);
  }
  return sectors;
}

std::optional<engine::ScanFindings> SectorProposer::add(const Scan& scan) {
  survey_.add(scan);
  if (!last_proposal_) last_proposal_ = scan.time;
  if (std::chrono::abs(scan.time - *last_proposal_) < kProposalPeriod) return std::nullopt;
  last_proposal_ = scan.time;
  return engine::ScanSurvey(survey_).finish();
}

}  // namespace navmend::node
