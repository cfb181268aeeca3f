#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "navmend/data/scan.hpp"

namespace navmend::lidar {

/// How often one beam gave each range.
struct RangeCounts {
  /// Bins are a centimetre wide up to 50 cm, and 2% wide from there to 100 m.
  static constexpr int kBins = 320;
  static int bin_of(float range_m);
  static double range_of(int bin);

  std::uint32_t scans = 0;  ///< With a return or without.
  std::array<std::uint32_t, kBins> returns{};

  /// Of the bins from `first` up to, but not including, `end`.
  [[nodiscard]] std::uint32_t returns_in(int first = 0, int end = kBins) const;

  /// The range that this share of the returns stay under; +inf if there are none.
  [[nodiscard]] double quantile_m(double share) const;

  void add(const RangeCounts& other);
};

/// What each beam of a scanner gave over a log, in memory that does not grow with it.
///
/// It counts all scans, and apart from them the *views*: scans in which most of the scene has
/// changed since the last view, and the robot has moved if odometry says either way. A standing
/// scanner gives one view however long it stands, and so does a drive along a bare corridor.
class BlindTally {
 public:
  /// Scans of another fan give their nearest beams. A steady range up to `max_body_m` may be the
  /// body, so it does not count as unchanged scene.
  BlindTally(const BeamFan& fan, double max_body_m);

  void add(const Scan& scan);

  [[nodiscard]] const BeamFan& fan() const { return fan_; }
  [[nodiscard]] const std::vector<RangeCounts>& in_scans() const { return in_scans_; }
  [[nodiscard]] const std::vector<RangeCounts>& in_views() const { return in_views_; }
  [[nodiscard]] std::size_t views() const { return views_; }

  /// The scanner's poses by odometry at up to a thousand views, spread over the log.
  [[nodiscard]] const std::vector<Pose2>& viewpoints() const { return viewpoints_; }
  [[nodiscard]] bool is_upside_down() const { return upside_down_; }

 private:
  void resample(const Scan& scan);
  [[nodiscard]] bool is_new_view(const Scan& scan) const;
  void count(std::vector<RangeCounts>& beams) const;

  BeamFan fan_;
  double max_body_m_;
  std::vector<RangeCounts> in_scans_;
  std::vector<RangeCounts> in_views_;
  std::vector<float> ranges_m_;  ///< The latest scan: +inf for no range, NaN outside its fan.
  std::vector<float> view_m_;
  std::optional<Pose2> view_pose_;
  std::size_t views_ = 0;
  std::vector<Pose2> viewpoints_;
  std::size_t viewpoint_stride_ = 1;
  bool upside_down_ = false;
};

}  // namespace navmend::lidar
