#include "lidar/blind/load_tracker.hpp"

#include <algorithm>
#include <utility>

#include "lidar/blind/blind_beams.hpp"
#include "navmend/base/detail/median.hpp"

namespace navmend::lidar {
namespace {

/// A window takes at least seven seconds of driving.
constexpr int kWindowViews = 30;
constexpr Duration kViewSpacing = std::chrono::milliseconds(250);
/// The beams of one load complete their windows within so many views of each other.
constexpr int kSearchDelayViews = 3;

/// Dropouts, and mixed returns at an edge, do not last for so many scans in a row.
constexpr int kMissesToEnd = 10;
/// A beam at an edge counts as hit while one this near on the same surface is.
constexpr double kEdgeDeg = 2;
constexpr std::size_t kMostEpisodes = 20'000;

bool keeps_range(float run_m, float range_m) {
  return run_m == range_m || std::abs(range_m - run_m) <= 0.05F + 0.04F * std::min(run_m, range_m);
}

/// Far wider than a load's noise, so that something that drifts is followed until that shows.
float tracking_tolerance_m(float range_m) { return 0.15F + 0.05F * range_m; }

}  // namespace

LoadTracker::LoadTracker(const BeamFan& fan, bool upside_down, double max_body_m)
    : fan_(fan), upside_down_(upside_down), max_body_m_(max_body_m), runs_(fan.count) {}

void LoadTracker::add(Time time, const Ranges& ranges_m, const std::optional<Pose2>& pose,
                      bool is_view) {
  is_view = is_view && (window_.empty() || std::chrono::abs(time - last_view_) >= kViewSpacing);
  extend_runs(time, ranges_m, is_view);
  for (Track& track : tracks_) follow(track, time, ranges_m);
  const auto has_ended = [](const Track& track) { return track.beams.empty(); };
  tracks_.erase(std::remove_if(tracks_.begin(), tracks_.end(), has_ended), tracks_.end());
  if (!is_view) return;

  last_view_ = time;
  if (window_.size() == kWindowViews) window_.pop_front();
  window_.push_back({ranges_m, pose});
  for (Track& track : tracks_) {
    if (track.beams.front().misses > 0) continue;
    Ranges in_sight_m = ranges_m;
    for (const Beam& beam : track.beams) {
      const float nearest_m = beam.range_m - tracking_tolerance_m(beam.range_m);
      if (std::max(ranges_m[beam.index], 0.0F) < nearest_m) in_sight_m[beam.index] = kNaNf;
    }
    track.sample.add(in_sight_m);
  }
  if (views_to_search_ > 0 && --views_to_search_ == 0) search_window(time);
}

void LoadTracker::extend_runs(Time time, const Ranges& ranges_m, bool is_view) {
  const auto scene_m = static_cast<float>(1.2 * max_body_m_);  // All beyond it is one range here.
  for (std::size_t beam = 0; beam < runs_.size(); ++beam) {
    Run& run = runs_[beam];
    const float range_m =
        ranges_m[beam] == kInff ? kInff : std::clamp(ranges_m[beam], 0.0F, scene_m);
    if (range_m == scene_m && run.range_m == scene_m && run.misses == 0) continue;
    if (keeps_range(run.range_m, range_m)) {
      run.misses = 0;
    } else {
      if (run.misses++ == 0) run.first_miss = time;
      if (run.misses == kMissesToEnd / 2 || std::isnan(run.range_m)) {
        run = {range_m, run.first_miss, {}};
      }
    }
    if (!is_view || (run.range_m > max_body_m_ && run.range_m < kInff)) continue;
    // What one window does not show may show in a later one, as after a turn.
    const int spacing = ++run.views < 2 * kWindowViews ? kWindowViews / 3 : 2 * kWindowViews;
    if (run.views >= kWindowViews && run.views % spacing == 0 && views_to_search_ == 0 &&
        !is_followed(beam, run.range_m)) {
      views_to_search_ = kSearchDelayViews;
    }
  }
}

bool LoadTracker::is_followed(std::size_t beam, float range_m) const {
  return std::any_of(tracks_.begin(), tracks_.end(), [&](const Track& track) {
    return std::any_of(track.beams.begin(), track.beams.end(), [&](const Beam& own) {
      return own.index == beam && is_one_surface(own.range_m, range_m);
    });
  });
}

void LoadTracker::search_window(Time time) {
  RangeTally tally(fan_, upside_down_);
  for (const View& view : window_) {
    tally.add_scan(view.ranges_m);
    tally.add_view(view.ranges_m, view.pose);
  }
  const BeamMask blind = find_blind_beams(tally, max_body_m_, Span::kWindow).blind;
  std::vector<Beam> surface;
  for (std::size_t beam = 0; beam < blind.size(); ++beam) {
    if (blind[beam] == 0) continue;
    const float range_m = fit_echo(tally.sample(), beam, max_body_m_).range_m;
    if (is_followed(beam, range_m)) continue;
    if (!surface.empty() &&
        (surface.back().index + 1 != beam || !is_one_surface(surface.back().range_m, range_m))) {
      start_track(std::exchange(surface, {}));
    }
    surface.push_back({beam, range_m, time});
  }
  if (!surface.empty()) start_track(std::move(surface));
}

void LoadTracker::start_track(std::vector<Beam> beams) {
  std::vector<Time> starts;
  starts.reserve(beams.size());
  for (const Beam& beam : beams) starts.push_back(runs_[beam.index].start);
  Track& track = tracks_.emplace_back(Track{std::move(beams), median_of(std::move(starts))});
  for (const View& view : window_) track.sample.add(view.ranges_m);
}

void LoadTracker::follow(Track& track, Time time, const Ranges& ranges_m) {
  std::vector<Beam>& beams = track.beams;
  const auto reach =
      static_cast<std::size_t>(std::clamp(radians(kEdgeDeg) / std::abs(fan_.step_rad), 1.0, 1e3));
  std::size_t hit_until = 0;
  for (std::size_t i = 0; i < beams.size(); ++i) {
    Beam& beam = beams[i];
    const float range_m = std::max(ranges_m[beam.index], 0.0F);
    const bool is_silent = std::isinf(beam.range_m);
    const float tolerance_m = tracking_tolerance_m(beam.range_m);
    if (is_silent ? range_m == kInff : std::abs(range_m - beam.range_m) <= tolerance_m) {
      // The open scene gives no return here and there too, so a silence vouches only for itself.
      const std::size_t own_reach = is_silent ? 0 : reach;
      const std::size_t first = std::max(hit_until, i - std::min(i, own_reach));
      hit_until = std::min(i + own_reach + 1, beams.size());
      for (std::size_t hit = first; hit < hit_until; ++hit) {
        beams[hit].last = time;
        beams[hit].misses = 0;
      }
    } else if (i >= hit_until && range_m > (is_silent ? max_body_m_ : beam.range_m)) {
      ++beam.misses;  // Something nearer hides it, and says nothing of whether it is there.
    }
  }

  const auto is_gone = [](const Beam& beam) { return beam.misses >= kMissesToEnd; };
  if (std::none_of(beams.begin(), beams.end(), is_gone)) return;
  // The beams of a load go together, though the scene happens to match some of them for a while.
  auto gone = std::stable_partition(beams.begin(), beams.end(),
                                    [](const Beam& beam) { return beam.misses == 0; });
  if (gone - beams.begin() <= beams.end() - gone) gone = beams.begin();
  std::vector<Beam> ended(gone, beams.end());
  beams.erase(gone, beams.end());
  std::sort(ended.begin(), ended.end(), [](Beam a, Beam b) { return a.index < b.index; });
  if (ended_.size() < kMostEpisodes) close(track, ended, ended_);
}

void LoadTracker::close(const Track& track, const std::vector<Beam>& beams,
                        std::vector<Episode>& to) const {
  Episode episode{{}, track.first, {}};
  std::vector<Time> lasts;
  for (const Beam& beam : beams) {
    episode.echoes.push_back(std::isinf(beam.range_m)
                                 ? BeamEcho{beam.index}
                                 : fit_echo(track.sample.values(), beam.index, max_body_m_));
    lasts.push_back(beam.last);
  }
  episode.last = median_of(std::move(lasts));
  if (!sways(track.sample.values(), episode.echoes)) to.push_back(std::move(episode));
}

std::vector<Episode> LoadTracker::episodes() const {
  std::vector<Episode> all = ended_;
  for (const Track& track : tracks_) close(track, track.beams, all);
  return all;
}

}  // namespace navmend::lidar
