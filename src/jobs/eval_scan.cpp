#include "navmend/jobs/eval_scan.hpp"

namespace navmend::jobs {

Command eval_scan_command() {
  return {"eval scan",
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
