#include "navmend/jobs/train_track.hpp"

namespace navmend::jobs {

Command train_track_command() {
  return {"train track",
          "",
          "",
          Command::Inputs::kLogs,
          Command::Output::kNone,
          describe_defaults<LogOptions>,
          [](const Files&, const Settings&, Monitor&) -> report::Summary {
            throw Error("this command is not built yet");
          }};
}

}  // namespace navmend::jobs
