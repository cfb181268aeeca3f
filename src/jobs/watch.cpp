#include "navmend/jobs/watch.hpp"

namespace navmend::jobs {

Command watch_command() {
  return {"watch",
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
