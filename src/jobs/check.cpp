#include "navmend/jobs/check.hpp"

#include <fmt/core.h>

#include "navmend/base/text.hpp"
#include "navmend/engine/scan_survey.hpp"
#include "navmend/report/fixes.hpp"
#include "navmend/report/table.hpp"

namespace navmend::jobs {

void describe(CheckOptions& options, OptionTable& table) { describe(options.log, table); }

report::Summary check(const Files& files, const CheckOptions& options, Monitor& monitor) {
  const io::Log log = open_log(files, options.log, monitor);
  std::map<std::string, engine::FixSurvey> fixes;
  const Census census = read_placed(log, "Checking", {true, false}, [&](Sample&& sample) {
    if (const Fix* fix = sample.get<Fix>()) fixes[sample.stream->name].add(*fix);
  });
  report::Summary summary;
  summary.data["streams"] = report::Json::array();
  report::Table table({"Stream", "Kind", "Count"});
  std::string details;
  for (const StreamCount& counted : census.streams()) {
    const Stream& stream = *counted.stream;
    report::Json entry = {
        {"name", stream.name}, {"kind", to_string(stream.kind)}, {"count", counted.count}};
    table.add({stream.name, std::string(to_string(stream.kind)), report::grouped(counted.count)});
    if (stream.kind == Kind::kFix) {
      const report::Summary part = report::summarize(fixes[stream.name].findings());
      entry.update(part.data);
      details += fmt::format("{}\n{}", printable(stream.name), part.text);
    }
    summary.data["streams"].push_back(std::move(entry));
  }
  summary.text = table.text(0) + details;
  return summary;
}

Command check_command() {
  return {"check",
          "List a log's streams, blind sectors and outages",
          "navmend check run.mcap",
          Command::Inputs::kLogs,
          Command::Output::kNone,
          describe_defaults<CheckOptions>,
          run_with<CheckOptions, check>};
}

}  // namespace navmend::jobs
