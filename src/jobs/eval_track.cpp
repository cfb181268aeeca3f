#include "navmend/jobs/eval_track.hpp"

namespace navmend::jobs {

Command eval_track_command() {
  return {"eval track",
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
