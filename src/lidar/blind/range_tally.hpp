#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "lidar/blind/view_filter.hpp"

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

/// What each beam of a scanner gave, in memory that does not grow with the log. It counts all
/// scans, and apart from them the views (see ViewFilter).
class RangeTally {
 public:
  RangeTally(const BeamFan& fan, bool upside_down);

  void add_scan(const Ranges& ranges_m) { count(ranges_m, in_scans_); }
  void add_view(const Ranges& ranges_m, const std::optional<Pose2>& pose);

  [[nodiscard]] const BeamFan& fan() const { return fan_; }
  [[nodiscard]] bool is_upside_down() const { return upside_down_; }
  [[nodiscard]] const std::vector<RangeCounts>& in_scans() const { return in_scans_; }
  [[nodiscard]] const std::vector<RangeCounts>& in_views() const { return in_views_; }
  [[nodiscard]] std::size_t views() const { return views_; }

  /// The ranges of some views, and the scanner's poses by odometry at some. Both span the log.
  [[nodiscard]] const std::vector<Ranges>& sample() const { return sample_.values(); }
  [[nodiscard]] const std::vector<Pose2>& viewpoints() const { return viewpoints_.values(); }

 private:
  static void count(const Ranges& ranges_m, std::vector<RangeCounts>& beams);

  BeamFan fan_;
  bool upside_down_;
  std::vector<RangeCounts> in_scans_;
  std::vector<RangeCounts> in_views_;
  std::size_t views_ = 0;
  EvenSample<Ranges> sample_{256};
  EvenSample<Pose2> viewpoints_{1000};
};

}  // namespace navmend::lidar
