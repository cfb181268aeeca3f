#include "navmend/jobs/detail/command.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>

#include "navmend/base/detail/output_file.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/node/detail/options.hpp"
#include "navmend/report/detail/page.hpp"

namespace navmend::jobs {
namespace {

struct RunOptions {
  std::uint64_t seed = 1;  ///< Options structs that draw random numbers have a field of this name.
  int threads = 0;
};

void describe(RunOptions& options, OptionTable& table) {
  table.add("seed", options.seed, "A seed gives the same result at any thread count").flag("N");
  table.add("threads", options.threads, "At most this many threads; 0 is one per core")
      .within(0, 4096)
      .flag("N");
}

struct ReportOptions {
  std::filesystem::path file;
};

void describe(ReportOptions& options, OptionTable& table) {
  table.add("report", options.file, "Write a report that opens in a browser, offline")
      .flag("FILE.html");
}

}  // namespace

OptionTable options_of(const Command& command) {
  OptionTable table;
  command.describe(table);
  if (command.has_report) table.add_defaults<ReportOptions>();
  table.add_defaults<RunOptions>();
  return table;
}

void load_config(const std::filesystem::path& file, Settings& settings) {
  OptionTable known;
  for (const Command& command : commands()) command.describe(known);
  known.add_defaults<ReportOptions>();
  known.add_defaults<node::NodeOptions>();
  known.add_defaults<RunOptions>();
  settings.load(file, known);
}

report::Summary run(const Command& command, Files files, const Settings& settings, Monitor& monitor,
                    std::string_view invocation) {
  if (command.has_report) files.report = settings.read<ReportOptions>().file;
  std::optional<OutputFile> page;
  // Now, so that a bad name fails before the work.
  if (!files.report.empty()) page.emplace(files.report);

  const int threads = settings.read<RunOptions>().threads;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  threads > 0 ? threads : tbb::info::default_concurrency());
  report::Summary summary = command.run(files, settings, monitor);
  if (page) {
    page->write(report::page(command.name, invocation, summary));
    page->commit();
    summary.data["report"] = files.report.string();
    summary.text += fmt::format("The report is {}\n", printable(files.report.string()));
  }
  return summary;
}

}  // namespace navmend::jobs
