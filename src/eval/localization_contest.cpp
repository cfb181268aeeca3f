#include "navmend/eval/detail/localization_contest.hpp"

#include <algorithm>

namespace navmend::eval {
namespace {

constexpr double kDriftWayM = 10;
constexpr double kMilestoneM = 0.5;

}  // namespace

LocalizationContest::LocalizationContest(Hiding hiding, const lidar::FillOptions& fill,
                                         const OccupancyGrid& map, const Pose2& start)
    : hiding_(std::move(hiding)),
      max_bound_m_(fill.max_beam_error_m),
      filler_(lidar::make_filler(fill, /*causal=*/true)) {
  for (std::size_t i = 0; i < kVersions; ++i) localizers_.emplace_back(map, start);
}

Scan LocalizationContest::with_body(Scan scan) const {
  constexpr float kBodyM = 0.3F;
  const BeamMask is_hidden = mask_of(hiding_.hidden, scan.fan());
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (scan.is_estimate(beam)) scan.ranges_m[beam] = kNaNf;
    if (is_hidden[beam] != 0) scan.ranges_m[beam] = std::max(kBodyM, scan.range_min_m);
  }
  return scan;
}

Scan LocalizationContest::filled(Scan masked) {
  filler_->push(masked);
  Scan scan = filler_->pop().value_or(std::move(masked));
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (scan.bounds_m[beam] != 0) lidar::decide(scan, beam, max_bound_m_);
  }
  return scan;
}

void LocalizationContest::add(const Scan& recorded) {
  const Scan masked = hiding_.masked(recorded);
  const std::array<slam::PlainLocalizer::Poses, kVersions> poses = {
      localizers_[0].track(Hiding{{}, hiding_.blind}.masked(recorded)),
      localizers_[1].track(with_body(recorded)), localizers_[2].track(masked),
      localizers_[3].track(filled(masked))};
  ++scans_;
  if (!poses[0].fits_map) return;

  ++placed_scans_;
  Milestone here{0, poses[0].in_map};
  for (std::size_t i = 0; i < kVersions; ++i) {
    errors_m_[i] += (here.truth.inverse() * poses[i].in_map).distance_m();
    here.by_odometry[i] = poses[i].by_odometry;
  }
  if (!milestones_.empty()) {
    const double step_m = (milestones_.back().truth.inverse() * here.truth).distance_m();
    if (step_m < kMilestoneM) return;
    here.way_m = milestones_.back().way_m + step_m;
  }
  pass(here);
}

void LocalizationContest::pass(const Milestone& milestone) {
  milestones_.push_back(milestone);
  for (; milestone.way_m - milestones_.front().way_m >= kDriftWayM; milestones_.pop_front()) {
    measure_drift(milestones_.front(), milestone);
  }
}

void LocalizationContest::measure_drift(const Milestone& from, const Milestone& to) {
  const Pose2 back = to.truth.inverse() * from.truth;
  for (std::size_t i = 0; i < kVersions; ++i) {
    drifts_m_[i] += (back * from.by_odometry[i].inverse() * to.by_odometry[i]).distance_m();
  }
  drift_way_m_ += to.way_m - from.way_m;
}

std::vector<LocalizationScore> LocalizationContest::finish() {
  constexpr double kLeastWayM = 2;
  if (2 * placed_scans_ <= scans_) return {};
  if (drift_way_m_ == 0) measure_drift(milestones_.front(), milestones_.back());
  std::vector<LocalizationScore> scores;
  for (const char* name : {"whole", "raw", "masked", "filled"}) {
    const std::size_t i = scores.size();
    scores.push_back({name, errors_m_[i] / static_cast<double>(placed_scans_),
                      drift_way_m_ < kLeastWayM ? kNaN : kDriftWayM * drifts_m_[i] / drift_way_m_});
  }
  return scores;
}

}  // namespace navmend::eval
