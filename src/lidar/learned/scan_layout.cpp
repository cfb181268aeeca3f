#include "lidar/learned/scan_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace navmend::lidar {
namespace {

constexpr float kShortestLearntM = 0.001F;
constexpr float kHighestCeilingM = 10'000;  ///< Any longer range counts as no return.

}  // namespace

ScanLayout::ScanLayout(const TrainingScans& scans, const Sectors& blind) : fan_(scans.fan()) {
  const learn::MatrixView ranges_m = scans.ranges_m();
  std::vector<float> longest_m(fan_.count);
  std::vector<float> longest_return_m(fan_.count);
  for (std::size_t row = 0; row < ranges_m.rows; ++row) {
    const float* scan_m = ranges_m.row(row);
    for (std::size_t beam = 0; beam < fan_.count; ++beam) {
      const float range_m = scan_m[beam];
      const float return_m = range_m <= kHighestCeilingM ? range_m : 0;
      longest_m[beam] = std::max(longest_m[beam], range_m);  // Keeps the first against NaN.
      longest_return_m[beam] = std::max(longest_return_m[beam], return_m);
    }
  }
  ceiling_m_ = *std::max_element(longest_return_m.begin(), longest_return_m.end());

  const BeamMask is_blind = mask_of(blind, fan_);
  if (std::count(is_blind.begin(), is_blind.end(), 1) == 0) {
    throw InputError({scans.log_name()},
                     fmt::format("has no beam in the sectors {}", to_string(blind)),
                     fmt::format("its beams point from {:.6g} to {:.6g} degrees",
                                 degrees(fan_.first_rad), degrees(fan_.angle_rad(fan_.count - 1))));
  }
  for (std::size_t beam = 0; beam < fan_.count; ++beam) {
    const Use use = is_blind[beam] != 0 ? Use::kTarget : Use::kInput;
    uses_.push_back(longest_return_m[beam] > 0 ? use : Use::kNone);
    has_no_returns_ |= uses_.back() != Use::kNone && longest_m[beam] > ceiling_m_;
  }
  if (std::count(uses_.begin(), uses_.end(), Use::kTarget) == 0) {
    throw InputError(
        {scans.log_name()},
        fmt::format("has nothing to learn in the sectors {}: no beam there sees the scene",
                    to_string(blind)),
        "train on a log in which they are clear, such as one from `navmend simulate`");
  }
  if (std::count(uses_.begin(), uses_.end(), Use::kInput) == 0) {
    throw InputError({scans.log_name()},
                     fmt::format("has no returns outside the sectors {}", to_string(blind)),
                     "a sector runs counter-clockwise from A to B");
  }
  list_beams();
}

void ScanLayout::list_beams() {
  const bool wraps = fan_.is_full_turn();
  const std::size_t start =
      wraps ? std::find(uses_.begin(), uses_.end(), Use::kInput) - uses_.begin() : 0;
  for (std::size_t step = 0; step < fan_.count; ++step) {
    const std::size_t beam = (start + step) % fan_.count;
    if (uses_[beam] == Use::kInput) input_beams_.push_back(beam);
    if (uses_[beam] != Use::kTarget) continue;
    const std::size_t next_input = input_beams_.size();
    if (runs_.empty() || runs_.back().input_after != next_input) {
      runs_.push_back({target_beams_.size(), 0, next_input - (next_input > 0 ? 1 : 0), next_input});
    }
    ++runs_.back().count;
    target_beams_.push_back(beam);
  }
  if (Run& last = runs_.back(); last.input_after == inputs()) {
    last.input_after = wraps ? 0 : last.input_before;
  }
}

std::size_t ScanLayout::encode_inputs(const float* ranges_m, float* inputs) const {
  std::size_t measured = 0;
  std::size_t bridged_to = 0;  // All inputs before it have a value.
  for (std::size_t i = 0; i < input_beams_.size(); ++i) {
    const float range_m = ranges_m[input_beams_[i]];
    if (!(range_m > 0)) continue;
    inputs[i] = std::max(std::min(range_m, ceiling_m_), kShortestLearntM);
    for (std::size_t k = bridged_to; k < i; ++k) {
      const float from_m = bridged_to > 0 ? inputs[bridged_to - 1] : inputs[i];
      inputs[k] = from_m + (inputs[i] - from_m) * static_cast<float>(k + 1 - bridged_to) /
                               static_cast<float>(i + 1 - bridged_to);
    }
    bridged_to = i + 1;
    ++measured;
  }
  if (measured > 0) std::fill(inputs + bridged_to, inputs + this->inputs(), inputs[bridged_to - 1]);
  return measured;
}

std::size_t ScanLayout::encode_targets(const float* ranges_m, float* targets) const {
  std::size_t measured = 0;
  for (const std::uint32_t beam : target_beams_) {
    const bool is_measured = ranges_m[beam] > 0;
    *targets++ = is_measured ? std::min(ranges_m[beam], ceiling_m_) : kNaNf;
    measured += static_cast<std::size_t>(is_measured);
  }
  return measured;
}

// Over a narrow angle a wall is linear in the inverse of the range. That needs no sine, whose last
// bit could differ from machine to machine.
std::vector<float> ScanLayout::straight_walls(const float* inputs) const {
  std::vector<float> walls_m(target_beams_.size());
  for (const Run& run : runs_) {
    const float before = 1 / inputs[run.input_before];
    const float step = (1 / inputs[run.input_after] - before) / static_cast<float>(run.count + 1);
    for (int i = 0; i < static_cast<int>(run.count); ++i) {
      walls_m[run.first + i] = 1 / (before + step * static_cast<float>(i + 1));
    }
  }
  return walls_m;
}

float ScanLayout::decode_m(float target) const {
  constexpr float kNoReturnShare = 0.999F;  // Of the ceiling; allows for the leaves' rounding.
  if (has_no_returns_ && target >= kNoReturnShare * ceiling_m_) return kInff;
  return std::max(std::min(target, ceiling_m_), kShortestLearntM);
}

void ScanLayout::write(PayloadWriter& archive) const {
  archive(fan_.first_rad, fan_.step_rad, uses_, ceiling_m_, has_no_returns_);
}

ScanLayout ScanLayout::read(PayloadReader& archive) {
  ScanLayout layout;
  BeamFan& fan = layout.fan_;
  const std::vector<Use>& uses = layout.uses_;
  archive(fan.first_rad, fan.step_rad, layout.uses_, layout.ceiling_m_, layout.has_no_returns_);
  fan.count = uses.size();
  constexpr double kLargestAngleRad = 1e3;
  require_stored(fan.count <= kMaxBeams && std::abs(fan.first_rad) < kLargestAngleRad &&
                     std::abs(fan.step_rad) < kLargestAngleRad && std::abs(fan.step_rad) > 1e-9,
                 "impossible beam angles");
  require_stored(std::count(uses.begin(), uses.end(), Use::kInput) > 0 &&
                     std::count(uses.begin(), uses.end(), Use::kTarget) > 0,
                 "no inputs or no targets");
  require_stored(layout.ceiling_m_ > 0 && layout.ceiling_m_ <= kHighestCeilingM,
                 "an impossible longest range");
  layout.list_beams();
  return layout;
}

}  // namespace navmend::lidar
