#include "navmend/data/scan.hpp"

#include <algorithm>

namespace navmend {

std::optional<std::size_t> BeamFan::nearest(double angle_rad) const {
  if (count == 0) return std::nullopt;
  if (count == 1 || step_rad == 0) {
    if (std::abs(wrap_angle(angle_rad - first_rad)) <= std::abs(step_rad) / 2 + 1e-6) return 0;
    return std::nullopt;
  }
  const double turn = 2 * kPi / std::abs(step_rad);
  const auto last = static_cast<double>(count - 1);
  double steps = (angle_rad - first_rad) / step_rad;
  // A fan whose ends overlap has two beams for some angles: prefer the one on the asked turn.
  if (steps < -0.5 || steps >= last + 0.5) steps -= turn * std::floor((steps + 0.5) / turn);
  if (steps < last + 0.5) return static_cast<std::size_t>(std::lround(std::max(steps, 0.0)));
  return std::nullopt;
}

bool BeamFan::matches(const BeamFan& other) const {
  const double tolerance_rad = std::abs(step_rad) / 10;
  return count == other.count && std::abs(first_rad - other.first_rad) <= tolerance_rad &&
         std::abs(angle_rad(count) - other.angle_rad(count)) <= tolerance_rad;
}

void FanTally::add(const BeamFan& fan) {
  constexpr std::size_t kMaxFans = 10'000;
  if (fan.count == 0) return;
  const auto steps = [&fan](double angle_rad) -> std::int64_t {
    const double value = angle_rad / std::abs(fan.step_rad);
    return std::abs(value) < 1e9 ? std::llround(value + 0.25) : 0;
  };
  const std::tuple key(fan.count, steps(fan.first_rad), steps(fan.angle_rad(fan.count - 1)));
  if (counts_.size() >= kMaxFans && counts_.count(key) == 0) return;
  if (const std::size_t seen = ++counts_[key]; seen > most_) {
    most_ = seen;
    if (!fan.matches(commonest_)) commonest_ = fan;
  }
}

}  // namespace navmend
