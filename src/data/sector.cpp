#include "navmend/data/sector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend {
namespace {

/// Angles pass through single precision in messages, and through four decimals in text.
constexpr double kEdgeToleranceDeg = 5e-4;

double within_turn(double angle_deg) { return angle_deg - 360 * std::floor(angle_deg / 360); }

double rounded(double angle_deg) { return std::round(angle_deg * 1e4) / 1e4 + 0.0; }

}  // namespace

double Sector::width_deg() const {
  return end_deg - start_deg >= 360 ? 360 : within_turn(end_deg - start_deg);
}

bool Sector::contains(double angle_deg) const {
  return within_turn(angle_deg - start_deg + kEdgeToleranceDeg) <=
         width_deg() + 2 * kEdgeToleranceDeg;
}

Sectors parse_sectors(std::string_view text) {
  Sectors sectors;
  if (to_lower(trim(text)) == "none") return sectors;
  // A bare pair, as in [30, 60], is one sector.
  const bool is_pair = text.find(':') == std::string_view::npos && !trim(text).empty();
  for (const std::string_view part : is_pair ? std::vector{text} : split(text, ',')) {
    const std::vector<std::string_view> ends = split(part, is_pair ? ',' : ':');
    const auto end_deg = [&ends](std::size_t i) {
      const double value = ends.size() == 2 ? parse_number(ends[i]).value_or(kNaN) : kNaN;
      if (std::abs(value) <= 720) return value;
      throw UsageError("expected sectors in degrees, such as 30:60,170:-170, or none");
    };
    sectors.push_back({end_deg(0), end_deg(1)});
  }
  return sectors;
}

std::string to_string(const Sectors& sectors) {
  std::string text;
  for (const Sector& sector : sectors) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", rounded(sector.start_deg),
                        rounded(sector.end_deg));
  }
  return text.empty() ? "none" : text;
}

BeamMask mask_of(const Sectors& sectors, const BeamFan& fan) {
  BeamMask mask(fan.count);
  for (const Sector& sector : sectors) {
    for (std::size_t beam = 0; beam < fan.count; ++beam) {
      if (sector.contains(degrees(fan.angle_rad(beam)))) mask[beam] = 1;
    }
  }
  return mask;
}

Sectors sectors_of(const BeamMask& mask, const BeamFan& fan, double margin_steps) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t beam = 0; beam < mask.size(); ++beam) {
    if (mask[beam] == 0) continue;
    if (beam == 0 || mask[beam - 1] == 0) runs.emplace_back(beam, beam);
    runs.back().second = beam;
  }
  if (fan.is_full_turn() && !runs.empty() && mask.front() != 0 && mask.back() != 0) {
    if (runs.size() == 1) return {{-180, 180}};
    runs.front().first = runs.back().first;
    runs.pop_back();
  }

  Sectors sectors;
  const double margin_rad = margin_steps * std::abs(fan.step_rad);
  for (auto [first, last] : runs) {
    if (fan.step_rad < 0) std::swap(first, last);
    sectors.push_back({rounded(degrees(wrap_angle(fan.angle_rad(first) - margin_rad))),
                       rounded(degrees(wrap_angle(fan.angle_rad(last) + margin_rad)))});
  }
  std::sort(sectors.begin(), sectors.end(),
            [](const Sector& a, const Sector& b) { return a.start_deg < b.start_deg; });
  return sectors;
}

}  // namespace navmend
