#include "report/fix_chart.hpp"

#include <algorithm>

#include "navmend/core/detail/local_frame.hpp"
#include "report/chart_numbers.hpp"

namespace navmend::report {
namespace {

constexpr std::array<std::pair<const char*, std::array<float, 3> Imu::*>, 3> kImuSensors = {
    {{"gyro", &Imu::gyro_radps}, {"accel", &Imu::accel_mps2}, {"mag", &Imu::mag_ut}}};

/// As the page numbers them: 0 measured, 1 estimated, 2 suspect.
int state_of(const Fix& fix) {
  return fix.origin == Origin::kEstimated ? 1 : (fix.suspect ? 2 : 0);
}

std::size_t stride_of(double share) { return static_cast<std::size_t>(std::lround(1 / share)); }

}  // namespace

void FixChart::add(const Fix& fix) {
  if (!fix.has_position() || fix.origin == Origin::kMissing) return;
  const Point point{last_ ? last_->index + 1 : 0, fix};
  if (last_) {
    const Duration step = fix.time - last_->fix.time;
    const bool is_end = state_of(fix) != state_of(last_->fix) || 2 * step > 3 * last_step_;
    if (is_end && ends_.size() < kMostEnds) ends_.insert(ends_.end(), {*last_, point});
    last_step_ = step;
  }
  (state_of(fix) == 0 ? measured_ : others_).add([&] { return point; });
  last_ = point;
}

std::vector<FixChart::Point> FixChart::points(double share) const {
  std::vector<Point> all = ends_;
  for (const std::vector<Point>* kept : {&measured_.items(), &others_.items()}) {
    for (std::size_t i = 0; i < kept->size(); i += stride_of(share)) all.push_back((*kept)[i]);
  }
  if (last_) all.push_back(*last_);
  std::sort(all.begin(), all.end(),
            [](const Point& a, const Point& b) { return a.index < b.index; });
  all.erase(std::unique(all.begin(), all.end(),
                        [](const Point& a, const Point& b) { return a.index == b.index; }),
            all.end());
  return all;
}

Json FixChart::data(double share) const {
  const std::vector<Point> all = points(share);
  if (all.empty()) return {{"points", Json::array()}};
  const Time start = all.front().fix.time;
  const Fix& middle = all[all.size() / 2].fix;
  const LocalFrame frame({middle.lat_deg, middle.lon_deg});
  Json rows = Json::array();
  for (const auto& [index, fix] : all) {
    const EastNorth place = frame.to_local({fix.lat_deg, fix.lon_deg});
    rows.push_back({chart_time_s(fix.time, start), thousandths(place.east_m),
                    thousandths(place.north_m), thousandths(fix.alt_m), thousandths(fix.speed_mps),
                    state_of(fix), thousandths(fix.bound_m)});
  }
  return {{"start_s", to_seconds(start)}, {"points", std::move(rows)}};
}

void ImuChart::add(const Imu& imu) {
  if (!start_) start_ = imu.time;
  for (std::size_t i = 0; i < sensors_.size(); ++i) {
    const auto [x, y, z] = imu.*kImuSensors[i].second;
    if (std::isfinite(x) || std::isfinite(y) || std::isfinite(z))
      sensors_[i].add([&] { return imu; });
  }
}

Json ImuChart::data(double share) const {
  Json sensors = Json::object();
  for (std::size_t i = 0; i < sensors_.size(); ++i) {
    const auto& [name, field] = kImuSensors[i];
    const std::vector<Imu>& readings = sensors_[i].items();
    for (std::size_t at = 0; at < readings.size(); at += stride_of(share)) {
      const Imu& imu = readings[at];
      const auto [x, y, z] = imu.*field;
      sensors[name].push_back(
          {chart_time_s(imu.time, *start_), millionths(x), millionths(y), millionths(z)});
    }
  }
  return sensors;
}

}  // namespace navmend::report
