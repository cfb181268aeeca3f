#pragma once

#include <string>

#include "navmend/engine/pose_tap.hpp"
#include "navmend/engine/stage.hpp"
#include "navmend/track/tracker.hpp"

namespace navmend::engine {

struct TrackOptions {
  track::ForecastOptions forecast;
  track::WatchOptions watch;

  /// The odometry stream that drift is measured against, or kNoWheels. If empty, the first that
  /// comes, unless the stream being watched is odometry itself.
  std::string wheels;
  static constexpr std::string_view kNoWheels = "none";
};

void describe(TrackOptions& options, OptionTable& table);

/// The part of describe() that concerns the wheels.
void describe_wheels(TrackOptions& options, OptionTable& table);

/// Forecasts and watches one stream of poses, odometry or fixes (see PoseTap), from the past alone.
/// It emits no samples: forecasts and alarms go to the listeners.
class TrackStage final : public Stage {
 public:
  /// Throws as track::Tracker does.
  TrackStage(const Stream& stream, const TrackOptions& options, track::Listeners listeners);

  void push(const Sample& sample) override;
  void finish() override { tracker_.finish(); }

  [[nodiscard]] track::TrackSummary summary() const { return tracker_.summary(); }

  /// All that it has learnt, to be saved for the next run.
  [[nodiscard]] track::Model model() const { return tracker_.model(); }

  /// For a stream of fixes: turns a forecast's metres back into degrees.
  [[nodiscard]] const std::optional<LocalFrame>& frame() const { return tap_.frame(); }

 private:
  std::string name_;
  std::string wheels_;
  PoseTap tap_;
  track::Tracker tracker_;
};

}  // namespace navmend::engine
