#include "navmend/scan2d/detail/view.hpp"

#include <algorithm>
#include <utility>

namespace navmend::scan2d {
namespace {

std::vector<float> clearances(const Scan& scan, const Deskew& deskew) {
  const double bins = std::clamp(std::round(2 * kPi / scan.angle_step_rad), 90.0, 1440.0);
  const auto count = static_cast<std::ptrdiff_t>(bins);
  std::vector<float> clear_m(count);
  if (scan.size() == 0) return clear_m;
  const auto bin_at = [&](std::size_t beam) {
    const Pose2 ray = deskew.ray(scan, beam);
    const double parallax_rad =
        deskew.sweep.share == 0 || !(scan.ranges_m[beam] > 0.2F)
            ? 0
            : cross(heading(static_cast<float>(ray.yaw_rad)), Rigid({ray.x_m, ray.y_m, 0}).shift) /
                  scan.ranges_m[beam];
    // Whole turns are added to keep it positive.
    return std::lrint((ray.yaw_rad + parallax_rad + 5 * kPi) * bins / (2 * kPi));
  };
  std::ptrdiff_t to = bin_at(0);
  for (std::size_t beam = 0; beam + 1 < scan.size(); ++beam) {
    const std::ptrdiff_t from = std::exchange(to, bin_at(beam + 1));
    const float a_m = scan.ranges_m[beam];
    const float b_m = scan.ranges_m[beam + 1];
    if (std::isnan(a_m) || std::isnan(b_m) || to - from > count / 16) continue;
    for (std::ptrdiff_t bin = from; bin < to; ++bin) clear_m[bin % count] = std::min(a_m, b_m);
  }
  return clear_m;
}

std::vector<TimedSurfel> surfels_of(const std::vector<Echo>& echoes, const Sweep& sweep,
                                    std::size_t beams) {
  constexpr float kSpacingM = 0.05F;
  std::vector<TimedSurfel> surfels;
  surfels.reserve(echoes.size());
  for_each_surface(echoes, [&](std::size_t first, std::size_t last) {
    const std::size_t start = surfels.size();
    for (std::size_t begin = first, end = first; begin <= last; begin = end) {
      Point sum;
      const auto is_close = [&](Point to) { return dot(to, to) < square(kSpacingM); };
      while (end <= last && is_close(echoes[end].at - echoes[begin].at))
        sum = sum + echoes[end++].at;
      const Point at = (1 / static_cast<float>(end - begin)) * sum;
      surfels.push_back({{at, {}, true}, sweep.time_of(echoes[begin].beam, beams)});
    }
    for (std::size_t i = start; i < surfels.size(); ++i) {
      const Point along =
          surfels[std::min(i + 1, surfels.size() - 1)].at - surfels[i > start ? i - 1 : i].at;
      surfels[i].flat = surfels.size() - start > 1;
      surfels[i].normal = unit(surfels[i].flat ? turned_left(along) : -1 * surfels[i].at);
    }
  });
  return surfels;
}

}  // namespace

std::vector<TimedSurfel> surfels_of(const Scan& scan, const Deskew& deskew) {
  return surfels_of(echoes_of(scan, deskew), deskew.sweep, scan.size());
}

View::View(const Scan& scan, const Deskew& deskew) : View(scan, deskew, echoes_of(scan, deskew)) {}

View::View(const Scan& scan, const Deskew& deskew, const std::vector<Echo>& echoes)
    : surfels(surfels_of(echoes, deskew.sweep, scan.size())),
      outline(echoes, static_cast<float>(scan.angle_step_rad)),
      clear_m(clearances(scan, deskew)) {
  surfels.shrink_to_fit();
}

float View::clear_across_m(Point centre, float radius_m) const {
  const float range_m = length(centre);
  if (!(range_m < kInff)) return kInff;
  const auto bins = static_cast<int>(clear_m.size());
  const auto bins_per_rad = static_cast<float>(bins / (2 * kPi));
  const auto middle = static_cast<int>((std::atan2(centre.y, centre.x) + 3 * kPi) * bins_per_rad);
  const auto half = static_cast<int>(radius_m / std::max(range_m, radius_m) * bins_per_rad);
  float least_m = kInff;
  for (int bin = middle - half; bin <= middle + half && least_m > 0; ++bin) {
    least_m = std::min(least_m, clear_m[bin % bins]);
  }
  return least_m;
}

std::size_t View::bytes() const {
  const auto bytes_of = [](const auto& items) { return items.capacity() * sizeof(items[0]); };
  return sizeof(View) + bytes_of(surfels) + bytes_of(outline.vertices) + bytes_of(outline.chunks) +
         bytes_of(clear_m);
}

}  // namespace navmend::scan2d
