#include "localization/map_test.hpp"

namespace navmend::localization {
namespace {

/// With people about and furniture moved, a right pose still fits this well.
constexpr double kGoodFit = 0.65;
/// A place that a search found must fit this well, since some wrong place always fits a little.
constexpr double kFoundFit = 0.75;

}  // namespace

MapTest::MapTest(std::shared_ptr<const OccupancyGrid> map, double tolerance_m)
    : field_(std::move(map)), tolerance_m_(tolerance_m) {}

void MapTest::set_map(std::shared_ptr<const OccupancyGrid> map) {
  search_.reset();
  field_ = LikelihoodField(std::move(map));
}

void MapTest::restart() {
  track_.reset();
  search_.reset();
  is_confirmed_ = was_ever_confirmed_ = false;
  fitting_ = adrift_ = {};
}

Agreement MapTest::agreement_near(const Points& points, const Pose2& pose) const {
  constexpr std::size_t kLeastFarPoints = 15;
  constexpr double kSureFit = 0.85;
  const auto agreement_of = [&](const Points& some) {
    const double reach_m = 0.6 * tolerance_m_;
    const Pose2 refined = field_.refine(some, pose, 0.25);
    const double moved_m = error_m(pose, refined);
    return field_.compare(some,
                          interpolate(pose, refined, moved_m > reach_m ? reach_m / moved_m : 1));
  };
  const Agreement all = agreement_of(points);
  if (all.fit() >= kGoodFit) return all;
  // In a crowd, the walls between the people speak for the pose.
  Points far;
  std::copy_if(points.begin(), points.end(), std::back_inserter(far), is_beyond_people);
  if (far.size() < kLeastFarPoints || 4 * far.size() > 3 * points.size()) return all;
  const Agreement walls = agreement_of(far);
  return walls.tells() && walls.fit() >= kSureFit ? walls : all;
}

MapTest::Result MapTest::add(const Observation& seen, double extra_tolerance_m) {
  constexpr double kClearLead = 0.1;
  constexpr double kLeadTimeS = 1;
  constexpr double kProvingWayM = 2;
  constexpr double kLastingS = 15;
  constexpr double kLastingWayM = 6;
  const double way_m = seen.step.distance_m();
  if (seen.breaks) {  // What confirmed the pose so far may have been another place.
    is_confirmed_ = false;
    fitting_ = {};
  }
  const Agreement at_pose = agreement_near(seen.points, seen.pose);
  Result result;
  if (at_pose.tells()) result.fit = at_pose.fit();

  double track_fit = 0;
  if (track_) {
    // At the map's edge, the few walls in it would pull unmapped things onto themselves.
    track_->pose = track_->pose * seen.step;
    const Agreement predicted = field_.compare(seen.points, track_->pose);
    if (2 * predicted.known() >= predicted.returns) {
      track_->pose = field_.refine(seen.points, track_->pose, 0.12);
    }
    track_fit = field_.compare(seen.points, track_->pose).fit();
    track_->is_trusted = track_->is_trusted && track_fit >= kGoodFit;
    track_->way_m = track_fit >= kGoodFit ? track_->way_m + way_m : 0;
    track_->lead +=
        std::min(seen.interval_s / kLeadTimeS, 0.5) * (track_fit - at_pose.fit() - track_->lead);
  }
  const bool is_apart =
      track_ && error_m(track_->pose, seen.pose) > tolerance_m_ + extra_tolerance_m;
  const bool track_fits = track_ && track_fit >= kGoodFit;
  const bool track_leads = track_fits && is_apart && track_->lead > kClearLead &&
                           track_fit > at_pose.fit() + kClearLead / 2;
  result.confirms = at_pose.fit() >= kGoodFit && !track_leads;
  if (fitting_.add(seen.time, result.confirms) >= 1) {
    is_confirmed_ = was_ever_confirmed_ = true;
    // Along a corridor both fit alike, and the track waits for something that tells them apart.
    if (!track_ || track_->lead < -kClearLead / 2 || (is_apart && !track_->is_trusted)) {
      track_ = {field_.refine(seen.points, seen.pose, 0.25)};
    }
    if (error_m(track_->pose, seen.pose) < tolerance_m_ / 2) track_->is_trusted = true;
  }

  const double contradicted_s = contradicted_.add(seen.time, at_pose.contradicts());
  contradicted_way_m_ = contradicted_s < 0 ? 0 : contradicted_way_m_ + way_m;
  const bool is_proven = track_fits && (track_->is_trusted || track_->way_m >= kProvingWayM);
  result.accuses = (track_leads && is_proven &&
                    (track_->is_trusted || at_pose.contradicts() ||
                     (!is_confirmed_ && (at_pose.tells() || track_->is_unique)))) ||
                   (at_pose.contradicts() && !is_confirmed_) ||
                   (contradicted_s >= kLastingS && contradicted_way_m_ >= kLastingWayM);
  if (result.accuses && is_proven) track_->is_trusted = true;
  if (is_proven || (track_fits && track_->is_unique)) result.place = track_->pose;
  // A pose in unmapped space may well be right, unless it has never been anywhere else.
  search(seen, !result.confirms && !track_fits && (at_pose.tells() || !was_ever_confirmed_));
  return result;
}

void MapTest::search(const Observation& seen, bool is_needed) {
  constexpr double kFirstWaitS = 0.4;
  constexpr double kLongestWaitS = 30;
  constexpr std::size_t kLeastPoints = 20;
  const double adrift_s = adrift_.add(seen.time, is_needed);
  if (!is_needed) {
    search_.reset();
    next_search_s_ = is_confirmed_ ? 5 * kFirstWaitS : kFirstWaitS;
    return;
  }
  since_search_ = since_search_ * seen.step;
  if (!search_) {
    if (adrift_s < next_search_s_ || seen.points.size() < kLeastPoints) return;
    search_.emplace(field_, seen.points, track_ ? track_->pose : seen.pose);
    since_search_ = {};
  }
  if (search_->advance()) return;
  if (search_->best().fit >= kFoundFit) {
    track_ = {search_->best().map_from_scanner * since_search_, false, search_->is_unique()};
  }
  search_.reset();
  next_search_s_ = adrift_s + std::clamp(adrift_s, 1.0, kLongestWaitS);
}

}  // namespace navmend::localization
