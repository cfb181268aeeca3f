#include "navmend/jobs/command.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>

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

}  // namespace

OptionTable options_of(const Command& command) {
  OptionTable table;
  command.describe(table);
  table.add_defaults<RunOptions>();
  return table;
}

void load_config(const std::filesystem::path& file, Settings& settings) {
  OptionTable known;
  for (const Command& command : commands()) command.describe(known);
  known.add_defaults<RunOptions>();
  settings.load(file, known);
}

report::Summary run(const Command& command, const Files& files, const Settings& settings,
                    Monitor& monitor) {
  const int threads = settings.read<RunOptions>().threads;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  threads > 0 ? threads : tbb::info::default_concurrency());
  return command.run(files, settings, monitor);
}

void protect_inputs(const std::vector<std::filesystem::path>& inputs,
                    const std::filesystem::path& output) {
  if (output.empty() || output == "-") return;
  std::error_code absent;
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(output), absent).parent_path();
  for (const std::filesystem::path& input : inputs) {
    if (std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, absent)) {
      throw UsageError(fmt::format("{}: the output may not be an input", output.string()),
                       "give the output another name");
    }
    if (std::filesystem::equivalent(input, folder, absent)) {
      throw UsageError(fmt::format("{}: the output may not lie in the input folder {}",
                                   output.string(), input.string()),
                       "write it beside that folder, or it would be read as a part of the log");
    }
  }
}

void protect_inputs(const Files& files, const std::filesystem::path& output) {
  protect_inputs(files.inputs, output);
  protect_inputs(std::vector{files.config}, output);
}

}  // namespace navmend::jobs
