#include "navmend/jobs/sketch.hpp"

#include "navmend/report/tracks.hpp"

namespace navmend::jobs {
namespace {

StreamPtr main_track(const Selection& selection) {
  for (const bool from_tf : {false, true}) {
    for (const Kind kind : {Kind::kPose, Kind::kOdometry, Kind::kFix}) {
      for (const StreamPtr& stream : selection.all({kind})) {
        if ((stream->role == Role::kTfPose) == from_tf) return stream;
      }
    }
  }
  return nullptr;
}

}  // namespace

Sketch::Sketch(const Selection& selection) {
  if (const StreamPtr stream = main_track(selection)) {
    track_.emplace(*stream, engine::TrackOptions{}, charts_.follow(stream->name));
  }
}

void Sketch::follow(const Sample& sample) {
  if (!track_) return;
  charts_.add_pose(sample);
  track_->push(sample);
}

report::Json Sketch::finish() {
  if (track_) track_->finish();
  report::Json charts = charts_.data();
  if (track_) charts["track"]["summary"] = report::summarize(track_->summary()).data;
  return charts;
}

}  // namespace navmend::jobs
