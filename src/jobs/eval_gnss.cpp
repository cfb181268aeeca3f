#include "navmend/jobs/eval_gnss.hpp"

namespace navmend::jobs {

Command eval_gnss_command() {
  return {"eval gnss",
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
