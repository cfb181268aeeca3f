#include "localization/kidnap_test.hpp"

namespace navmend::localization {

namespace {

/// Someone who steps in front of the scanner only hides walls, and a door that opens only shows new
/// space. Another place does both, or changes most of a view that nothing covers.
bool is_another_place(const Agreement& agreement, const Points& points) {
  constexpr int kOneIn = 20;
  constexpr double kLittleLeftFit = 0.4;
  const auto is_far = [](Point point) { return std::abs(point) > 0.8F; };
  const auto far = static_cast<std::size_t>(std::count_if(points.begin(), points.end(), is_far));
  return kOneIn * std::min(agreement.early, agreement.through) > agreement.known() ||
         (agreement.fit() < kLittleLeftFit && 2 * far > points.size());
}

}  // namespace

KidnapTest::State KidnapTest::add(const Observation& seen, const Points& dense) {
  constexpr Duration kLasting = std::chrono::seconds(1);
  constexpr double kStillInViewM = 2.5;
  constexpr double kSameSceneFit = 0.6;
  if (seen.breaks && before_ && !field_) {
    field_ = LikelihoodField::of_scan(before_->dense);
    since_ = seen.time;
  }
  if (field_) {
    const Pose2 claimed = before_->pose.inverse() * seen.pose;
    const Agreement agreement =
        field_->compare(seen.points, field_->refine(seen.points, claimed, 0.2));
    // Turning away from the old scan's view leaves less to compare, but proves nothing.
    const bool is_first = seen.time == since_;
    const bool differs = agreement.tells() ? agreement.fit() < kSameSceneFit : !is_first;
    const bool is_possible = differs && (!is_first || is_another_place(agreement, seen.points)) &&
                             claimed.distance_m() < kStillInViewM;
    if (is_possible && std::chrono::abs(seen.time - since_) < kLasting) return State::kPossible;
    field_.reset();
    if (is_possible) {
      before_.reset();
      return State::kCarried;
    }
  }
  before_ = {seen.pose, dense};
  return State::kNone;
}

}  // namespace navmend::localization
