#include "localization/lost_detector.hpp"

#include <utility>

namespace navmend::localization {

void LostDetector::set_map(std::shared_ptr<const OccupancyGrid> map) {
  if (map_) {
    newer_map_ = std::move(map);
  } else {
    map_.emplace(std::move(map), tolerance_m_);
  }
}

void LostDetector::restart() {
  drift_.restart();
  kidnap_ = {};
  if (map_) map_->restart();
  accuser_.reset();
  suspect_ = recovered_ = {};
}

bool LostDetector::fits_map(const Observation& seen) const {
  constexpr double kSureFit = 0.8;
  return map_ && map_->agreement_near(seen.points, seen.pose).fit() >= kSureFit;
}

bool LostDetector::map_overrules(const Reference& reference, const Observation& seen,
                                 const MapTest::Result& by_map) const {
  constexpr double kLeastLead = 0.05;
  return by_map.confirms &&
         map_->agreement_near(seen.points, reference.pose).fit() < by_map.fit - kLeastLead;
}

bool LostDetector::has_recovered(const Observation& seen, const MapTest::Result& by_map,
                                 const DriftTest::Result& by_drift) {
  constexpr double kLeapM = 1;
  const double apart_m = accuser_ ? error_m(accuser_->pose, seen.pose) : 0;
  worst_m_ = std::max(worst_m_, apart_m);
  // Along a corridor a wrong pose fits for a while, and a reference grows ever less sure.
  if (by_map.accuses || (by_map.place && error_m(*by_map.place, seen.pose) > tolerance_m_))
    return false;
  if (accuser_) {
    return (accuser_->score(seen.pose, 0.6 * tolerance_m_) < 1 && apart_m < worst_m_ / 2) ||
           map_overrules(*accuser_, seen, by_map);
  }
  if (!std::isnan(by_map.fit)) return by_map.confirms;
  // With nothing to say where the robot was carried to, a pose that leaps and then follows the
  // scans has found it.
  if (error_m(last_pose_ * seen.step, seen.pose) > kLeapM) {
    was_corrected_ = true;
    drift_.restart();
  }
  return was_corrected_ && by_drift.nearest_m < tolerance_m_;
}

LostDetector::Result LostDetector::add(const Observation& seen, const Points& dense,
                                       bool knows_mount) {
  constexpr double kLostAfterS = 2;
  constexpr double kFoundAfterS = 1;
  constexpr double kLongestLeverM = 1.5;
  constexpr double kClockSkewS = 0.15;
  constexpr Duration kMapPeriod = std::chrono::seconds(2);  // SLAM may send its map far more often.
  if (newer_map_ && std::chrono::abs(seen.time - map_time_) >= kMapPeriod) {
    map_->set_map(std::exchange(newer_map_, nullptr));
    map_time_ = seen.time;
  }

  const KidnapTest::State kidnap = kidnap_.add(seen, dense);
  if (kidnap == KidnapTest::State::kCarried) restart();
  const double lag_m =
      kClockSkewS * seen.step.distance_m() / std::max(seen.interval_s, kClockSkewS);
  const MapTest::Result by_map = map_ ? map_->add(seen, lag_m) : MapTest::Result();
  const DriftTest::Result by_drift = drift_.add(seen, lag_m);
  std::optional<Reference> accuser;
  if (by_drift.accuser != nullptr) accuser = *by_drift.accuser;
  if (accuser && map_overrules(*accuser, seen, by_map)) {
    accuser.reset();
    drift_.restart();
  }

  Result result;
  result.is_suspect = by_map.accuses || accuser || kidnap != KidnapTest::State::kNone;
  if (accuser_) accuser_->predict(seen);
  if (!is_lost_) {
    const bool is_far_off = by_map.accuses && by_map.place &&
                            (by_map.place->inverse() * seen.pose).distance_m() > kLongestLeverM;
    const bool is_accused = knows_mount ? by_map.accuses || accuser : is_far_off;
    const bool has_lasted = suspect_.add(seen.time, is_accused) >= kLostAfterS;
    is_lost_ = has_lasted || (kidnap == KidnapTest::State::kCarried && !fits_map(seen));
    accuser_ = is_lost_ ? accuser : std::nullopt;
    was_corrected_ = false;
    worst_m_ = 0;
  } else if (recovered_.add(seen.time, has_recovered(seen, by_map, by_drift)) >= kFoundAfterS) {
    is_lost_ = false;
    result.found_since = *recovered_.since();
    drift_.restart();
    accuser_.reset();
    suspect_ = recovered_ = {};
  }

  last_pose_ = seen.pose;
  result.place = by_map.place;
  const double map_error_m = by_map.place ? error_m(*by_map.place, seen.pose) : kNaN;
  result.nearest_m = std::fmin(by_drift.nearest_m, map_error_m);
  const double drift_error_m =
      accuser_ ? error_m(accuser_->pose, seen.pose) : (is_lost_ ? kNaN : by_drift.error_m);
  result.check = {seen.time, static_cast<float>(by_map.fit),
                  static_cast<float>(by_map.place ? map_error_m : drift_error_m),
                  static_cast<float>(by_drift.least_error_m), is_lost_};
  return result;
}

}  // namespace navmend::localization
