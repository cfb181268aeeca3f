#include "navmend/engine/track_stage.hpp"

namespace navmend::engine {

void describe_wheels(TrackOptions& options, OptionTable& table) {
  table.add("wheels", options.wheels, "The wheel odometry to measure drift against, or none")
      .flag("NAME");
}

void describe(TrackOptions& options, OptionTable& table) {
  describe(options.forecast, table);
  describe(options.watch, table);
  describe_wheels(options, table);
}

TrackStage::TrackStage(const Stream& stream, const TrackOptions& options,
                       track::Listeners listeners)
    : name_(stream.name),
      wheels_(options.wheels),
      tracker_(options.forecast, options.watch, std::move(listeners)) {
  if (wheels_.empty() && stream.kind == Kind::kOdometry) wheels_ = TrackOptions::kNoWheels;
}

void TrackStage::push(const Sample& sample) {
  const std::string& name = sample.stream->name;
  if (name == name_) {
    if (const std::optional<Pose> pose = tap_.take(sample)) tracker_.add(*pose);
  } else if (const Odometry* odometry = sample.get<Odometry>()) {
    if (wheels_.empty()) wheels_ = name;
    if (name == wheels_ || name == "/" + wheels_) tracker_.add(*odometry);
  }
}

}  // namespace navmend::engine
