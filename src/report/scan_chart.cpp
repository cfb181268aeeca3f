#include "report/scan_chart.hpp"

#include <algorithm>

#include "report/chart_numbers.hpp"

namespace navmend::report {
namespace {

constexpr std::size_t kMostDrawnBeams = 720;

/// Whole centimetres; 0 for no value, and -1 for no return.
int range_cm(float range_m) {
  if (range_m == kInff) return -1;
  return range_m > 0 ? static_cast<int>(std::min(std::round(range_m * 100), 1e6F)) : 0;
}

/// Whole millimetres; 0 where measured, and -1 where declined.
int bound_mm(float bound_m) {
  return std::isnan(bound_m) ? -1 : static_cast<int>(std::min(std::ceil(bound_m * 1000), 1e7F));
}

Scan with_fewer_beams(const Scan& scan) {
  const std::size_t stride = (scan.size() + kMostDrawnBeams - 1) / kMostDrawnBeams;
  Scan frame;
  frame.time = scan.time;
  frame.first_angle_rad = scan.first_angle_rad;
  frame.angle_step_rad = scan.angle_step_rad * static_cast<double>(stride);
  frame.upside_down = scan.upside_down;
  frame.odom_from_scanner = scan.odom_from_scanner;
  frame.map_from_scanner = scan.map_from_scanner;
  for (std::size_t beam = 0; beam < scan.size(); beam += stride) {
    frame.ranges_m.push_back(scan.range_m(beam));
    if (!scan.bounds_m.empty()) frame.bounds_m.push_back(scan.bounds_m[beam]);
  }
  return frame;
}

}  // namespace

void ScanChart::add(const Scan& scan) {
  if (scan.size() > 0) frames_.add([&] { return with_fewer_beams(scan); });
}

Json ScanChart::data(double share) const {
  const std::vector<Scan>& scans = frames_.items();
  const bool matched = std::any_of(scans.begin(), scans.end(),
                                   [](const Scan& scan) { return scan.map_from_scanner; });
  const auto stride = static_cast<std::size_t>(
      std::ceil(static_cast<double>(scans.size()) / (share * kMostFrames)));
  Json frames = Json::array();
  for (std::size_t i = 0; i < scans.size(); i += stride) {
    const Scan& scan = scans[i];
    std::vector<int> ranges(scan.size());
    std::vector<int> bounds(scan.bounds_m.size());
    std::transform(scan.ranges_m.begin(), scan.ranges_m.end(), ranges.begin(), range_cm);
    std::transform(scan.bounds_m.begin(), scan.bounds_m.end(), bounds.begin(), bound_mm);
    Json& frame = frames.emplace_back(Json{{"time_s", chart_time_s(scan.time, scans[0].time)},
                                           {"first_rad", scan.first_angle_rad},
                                           {"step_rad", scan.angle_step_rad},
                                           {"upside_down", scan.upside_down},
                                           {"range_cm", ranges},
                                           {"bound_mm", bounds}});
    if (const auto& pose = matched ? scan.map_from_scanner : scan.odom_from_scanner) {
      frame["pose"] = {thousandths(pose->x_m), thousandths(pose->y_m), millionths(pose->yaw_rad)};
    }
  }
  return {{"count", frames_.seen()}, {"matched", matched}, {"frames", std::move(frames)}};
}

}  // namespace navmend::report
