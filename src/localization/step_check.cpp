#include "localization/step_check.hpp"

#include "navmend/base/detail/median.hpp"

namespace navmend::localization {
namespace {

Point moved(const Pose2& by, Point point) {
  const Pose2 at = by * Pose2{point.real(), point.imag(), 0};
  return Point(std::complex(at.x_m, at.y_m));
}

}  // namespace

void StepCheck::set_anchor(const Observation& seen, const Points& dense) {
  anchor_.clear();
  for (const Point point : dense) anchor_.push_back({std::arg(point), point});
  std::sort(anchor_.begin(), anchor_.end(),
            [](const Return& a, const Return& b) { return a.bearing_rad < b.bearing_rad; });
  std::vector<float> gaps_rad{0};
  for (std::size_t i = 1; i < anchor_.size(); ++i) {
    gaps_rad.push_back(anchor_[i].bearing_rad - anchor_[i - 1].bearing_rad);
  }
  widest_gap_rad_ = 2.5F * median_of(std::move(gaps_rad));
  anchor_time_ = seen.time;
  anchor_odometry_ = seen.odometry.value_or(seen.pose);
  matched_ = {};
}

std::optional<bool> StepCheck::is_on_outline(Point point) const {
  constexpr float kToleranceM = 0.05F;
  const float bearing_rad = std::arg(point);
  const auto after = std::partition_point(anchor_.begin(), anchor_.end(), [=](const Return& one) {
    return one.bearing_rad < bearing_rad;
  });
  if (after == anchor_.begin() || after == anchor_.end() ||
      after->bearing_rad - (after - 1)->bearing_rad > widest_gap_rad_) {
    return std::nullopt;
  }
  const Point along = after->at - (after - 1)->at;
  const Point offset = point - (after - 1)->at;
  const float share =
      std::clamp((std::conj(along) * offset).real() / (std::norm(along) + 1e-9F), 0.0F, 1.0F);
  return std::abs(offset - share * along) <= kToleranceM;
}

void StepCheck::add(Observation& seen, const Points& dense) {
  constexpr double kPartedM = 0.15;
  constexpr Duration kLongestBase = std::chrono::seconds(4);
  constexpr int kLeastLead = 3;  // In returns.
  constexpr double kWheelsErrorShare = 0.1;
  if (anchor_.empty() || seen.breaks) return set_anchor(seen, dense);
  const Pose2 before = matched_;
  matched_ = matched_ * seen.step;
  const Pose2 other = anchor_odometry_.inverse() * seen.odometry.value_or(seen.pose);
  const double parted_m = (matched_.inverse() * other).distance_m();
  if (parted_m < kPartedM) {
    if (seen.time - anchor_time_ > kLongestBase) set_anchor(seen, dense);
    return;
  }

  const auto far =
      static_cast<std::size_t>(std::count_if(dense.begin(), dense.end(), is_beyond_people));
  // The heading is the matcher's strength, and the wheels' weakness.
  const Pose2 blend{other.x_m, other.y_m, matched_.yaw_rad};
  int for_matcher = 0;
  int for_other = 0;
  for (const Point point : dense) {
    if (!is_beyond_people(point) && 8 * far >= dense.size()) continue;
    const std::optional<bool> by_matcher = is_on_outline(moved(matched_, point));
    std::optional<bool> by_other = is_on_outline(moved(other, point));
    if (by_other == false) by_other = is_on_outline(moved(blend, point));
    if (!by_matcher || !by_other || *by_matcher == *by_other) continue;
    ++(*by_matcher ? for_matcher : for_other);
  }
  if (for_matcher < std::max(for_other + kLeastLead, 3 * for_other / 2)) {
    const bool other_is_right = for_other >= std::max(for_matcher + kLeastLead, 2 * for_matcher);
    seen.step = before.inverse() * (other_is_right ? other : blend);
    seen.slack_m = other_is_right ? kWheelsErrorShare * other.distance_m() : parted_m;
    seen.slack_rad = std::abs(wrap_angle(other.yaw_rad - matched_.yaw_rad));
  }
  set_anchor(seen, dense);
}

}  // namespace navmend::localization
