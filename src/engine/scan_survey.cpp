#include "navmend/engine/scan_survey.hpp"

#include <algorithm>

namespace navmend::engine {
namespace {

constexpr std::size_t kEarlyScans = 25;
/// Finer scans are thinned for the tally, which takes 2.5 KB a beam.
constexpr std::size_t kMostTalliedBeams = 8192;

template <class T>
void extend(Extent<T>& extent, T value, bool is_first) {
  extent.least = is_first ? value : std::min(extent.least, value);
  extent.most = is_first ? value : std::max(extent.most, value);
}

}  // namespace

void ScanSurvey::add(const Scan& scan) {
  const std::size_t before = findings_.scans++;
  if (before == 0) first_fan_ = scan.fan();
  fans_.add(scan.fan());
  extend(findings_.beams, scan.size(), before <= 1);
  extend(findings_.range_min_m, scan.range_min_m, before == 0);
  extend(findings_.range_max_m, scan.range_max_m, before == 0);
  if (scan.odom_from_scanner) ++findings_.scans_with_pose;
  findings_.upside_down = scan.upside_down;

  if (!options_ || scan.size() == 0) return;
  if (tally_) return tally_->add(scan);
  early_.push_back(scan);
  if (early_.size() == kEarlyScans) start_tally();
}

void ScanSurvey::start_tally() {
  BeamFan fan = fans_.commonest();
  const std::size_t stride = (fan.count + kMostTalliedBeams - 1) / kMostTalliedBeams;
  fan.count = (fan.count + stride - 1) / stride;
  fan.step_rad *= static_cast<double>(stride);
  tally_.emplace(fan, options_->max_body_m);
  for (const Scan& scan : early_) tally_->add(scan);
  early_ = {};
}

ScanFindings ScanSurvey::finish() {
  findings_.fan = fans_.commonest();
  const auto off_by = [this](std::size_t count) {
    return std::max(count, findings_.fan.count) - std::min(count, findings_.fan.count);
  };
  findings_.odd_first_turn = off_by(first_fan_.count) > 2 * std::max(off_by(findings_.beams.least),
                                                                     off_by(findings_.beams.most));
  if (!findings_.odd_first_turn) extend(findings_.beams, first_fan_.count, false);

  if (!early_.empty()) start_tally();
  if (tally_) {
    const lidar::BlindBeams beams = lidar::find_blind_beams(*tally_, *options_);
    // Where beams wander from turn to turn, a sector must also hold those between the tally's.
    const bool wanders = findings_.beams.varies() || !tally_->fan().matches(findings_.fan) ||
                         (fans_.varies() && !findings_.odd_first_turn);
    findings_.blind = sectors_of(beams.blind, tally_->fan(), wanders ? 0.5 : 0);
    findings_.doubtful = sectors_of(beams.doubtful, tally_->fan());
    findings_.views = tally_->views();
  }
  return findings_;
}

}  // namespace navmend::engine
