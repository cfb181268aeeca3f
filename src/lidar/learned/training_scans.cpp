#include "navmend/lidar/detail/training_scans.hpp"

#include <algorithm>

namespace navmend::lidar {

void measured_on(const BeamFan& fan, const Scan& scan, float* ranges_m) {
  const BeamFan own = scan.fan();
  if (fan.matches(own)) {
    for (std::size_t beam = 0; beam < fan.count; ++beam) ranges_m[beam] = scan.measured_m(beam);
    return;
  }
  for (std::size_t beam = 0; beam < fan.count; ++beam) {
    const std::optional<std::size_t> nearest = own.nearest(fan.angle_rad(beam));
    ranges_m[beam] = nearest ? scan.measured_m(*nearest) : kNaNf;
  }
}

TrainingScans::TrainingScans(std::string log_name, const BeamFan& fan, std::size_t most_scans)
    : log_name_(std::move(log_name)),
      fan_(fan),
      capacity_(std::max<std::size_t>(std::min(most_scans, kMostRanges / fan.count) / 2, 1) * 2),
      ranges_m_(0, fan.count) {
  ranges_m_.reserve(capacity_);  // Pages that are never written cost nothing.
}

void TrainingScans::add(const Scan& scan) {
  if (offered_++ % stride_ != 0) return;
  if (ranges_m_.rows() == capacity_) {
    for (std::size_t row = 1; row < capacity_ / 2; ++row) {
      std::copy_n(ranges_m_.row(2 * row), fan_.count, ranges_m_.row(row));
    }
    ranges_m_.resize(capacity_ / 2);
    stride_ *= 2;
  }
  const std::size_t row = ranges_m_.rows();
  ranges_m_.resize(row + 1);
  measured_on(fan_, scan, ranges_m_.row(row));
}

void TrainingScans::forget(const BeamMask& beams) {
  for (std::size_t beam = 0; beam < fan_.count; ++beam) {
    if (beams[beam] == 0) continue;
    for (std::size_t row = 0; row < ranges_m_.rows(); ++row) ranges_m_.row(row)[beam] = kNaNf;
  }
}

}  // namespace navmend::lidar
