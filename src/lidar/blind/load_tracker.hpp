#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "lidar/blind/echo_fit.hpp"

namespace navmend::lidar {

/// Something that kept its place beside the scanner while the scene moved past.
struct Episode {
  std::vector<BeamEcho> echoes;  ///< Of neighbouring beams, in the fan's order.
  Time first;
  Time last;
};

/// Finds what rides along for part of a log, and from when to when.
///
/// When some beams have kept their ranges for a window of views, it runs the body's detector on
/// that window. It follows what that finds until it has gone, and then drops it if it swayed.
class LoadTracker {
 public:
  LoadTracker(const BeamFan& fan, bool upside_down, double max_body_m);

  void add(Time time, const Ranges& ranges_m, const std::optional<Pose2>& pose, bool is_view);

  /// With those that are still going on. The body itself is among them.
  [[nodiscard]] std::vector<Episode> episodes() const;

 private:
  /// How long one beam has kept its range.
  struct Run {
    float range_m = kNaNf;
    Time start;
    Time first_miss;
    int misses = 0;  ///< In a row.
    int views = 0;
  };

  struct Beam {
    std::size_t index = 0;
    float range_m = kInff;
    Time last;
    int misses = 0;  ///< In a row.
  };

  /// One surface that is being followed.
  struct Track {
    std::vector<Beam> beams;
    Time first;
    EvenSample<Ranges> sample{64};
  };

  struct View {
    Ranges ranges_m;
    std::optional<Pose2> pose;
  };

  void extend_runs(Time time, const Ranges& ranges_m, bool is_view);
  void search_window(Time time);
  void start_track(std::vector<Beam> beams);
  void follow(Track& track, Time time, const Ranges& ranges_m);
  void close(const Track& track, const std::vector<Beam>& beams, std::vector<Episode>& to) const;
  [[nodiscard]] bool is_followed(std::size_t beam, float range_m) const;

  BeamFan fan_;
  bool upside_down_;
  double max_body_m_;
  std::vector<Run> runs_;
  std::deque<View> window_;
  Time last_view_;
  int views_to_search_ = 0;  ///< A search is due when this counts down to zero.
  std::vector<Track> tracks_;
  std::vector<Episode> ended_;
};

}  // namespace navmend::lidar
