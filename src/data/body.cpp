#include "navmend/data/detail/body.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend {
namespace {

double surface_m(const EchoBand& band) {
  return std::isinf(band.farthest_m) ? band.nearest_m : (band.nearest_m + band.farthest_m) / 2;
}

bool continues(const EchoBand& before, const EchoBand& band) {
  constexpr double kGapDeg = 0.01;
  constexpr double kStepM = 0.15;
  constexpr double kStepShare = 0.4;
  if (std::abs(std::remainder(band.sector.start_deg - before.sector.end_deg, 360)) > kGapDeg) {
    return false;
  }
  if (before.is_silent() || band.is_silent()) return before.is_silent() == band.is_silent();
  const double nearer_m = std::min(surface_m(before), surface_m(band));
  return std::abs(surface_m(before) - surface_m(band)) <= std::max(kStepM, kStepShare * nearer_m);
}

std::string range_text(double least, double most) {
  const std::string first = fmt::format("{:.2f}", least);
  const std::string last = fmt::format("{:.2f}", most);
  return first == last ? first : first + " to " + last;
}

}  // namespace

Body parse_body(std::string_view text) {
  Body body;
  if (trim(text).empty() || to_lower(trim(text)) == "none") return body;
  for (const std::string_view entry : split(text, ',')) {
    const std::vector<std::string_view> words = split(entry, ':');
    const auto number = [&words](std::size_t i) {
      return i < words.size() ? parse_number(words[i]).value_or(kNaN) : kNaN;
    };
    EchoBand band{{number(0), number(1)}};
    const bool is_silent = words.size() == 3 && to_lower(trim(words[2])) == "silent";
    if (!is_silent) {
      band.nearest_m = static_cast<float>(number(2));
      band.farthest_m = static_cast<float>(number(3));
    }
    if (!(words.size() <= 4 && std::abs(band.sector.start_deg) <= 720 &&
          std::abs(band.sector.end_deg) <= 720 && band.nearest_m >= 0 &&
          band.nearest_m <= band.farthest_m)) {
      throw UsageError(
          "expected degrees and metres, such as 30:60:0.2:0.3 or 170:-170:silent, or none");
    }
    body.push_back(band);
  }
  return body;
}

std::string to_string(const EchoBand& band) {
  const std::string sector = to_string(Sectors{band.sector});
  return band.is_silent()
             ? sector + ":silent"
             : fmt::format("{}:{:.3f}:{:.3f}", sector, band.nearest_m, band.farthest_m);
}

std::vector<BodyPart> parts_of(const Body& body, const Pose2& mount, bool upside_down) {
  std::vector<BodyPart> parts;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const EchoBand& band = body[i];
    const double range_m = surface_m(band);
    if (i == 0 || !continues(body[i - 1], band)) parts.push_back({band.sector, range_m, range_m});
    BodyPart& part = parts.back();
    part.sector.end_deg = band.sector.end_deg;
    if (band.is_silent()) continue;
    part.nearest_m = std::min(part.nearest_m, range_m);
    part.farthest_m = std::max(part.farthest_m, range_m);
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      const double angle_rad = radians(band.sector.start_deg + share * band.sector.width_deg());
      const Pose2 point =
          mount * Pose2{0, 0, upside_down ? -angle_rad : angle_rad} * Pose2{range_m};
      part.min_x_m = std::fmin(part.min_x_m, point.x_m);
      part.max_x_m = std::fmax(part.max_x_m, point.x_m);
      part.min_y_m = std::fmin(part.min_y_m, point.y_m);
      part.max_y_m = std::fmax(part.max_y_m, point.y_m);
    }
  }
  return parts;
}

std::string to_string(const BodyPart& part) {
  const std::string sector =
      fmt::format("{:.1f} to {:.1f} degrees", part.sector.start_deg, part.sector.end_deg);
  if (std::isinf(part.nearest_m)) return sector + ", with no return";
  return fmt::format(
      "{} at {} m (x {}, y {} m)", sector, range_text(part.nearest_m, part.farthest_m),
      range_text(part.min_x_m, part.max_x_m), range_text(part.min_y_m, part.max_y_m));
}

}  // namespace navmend
