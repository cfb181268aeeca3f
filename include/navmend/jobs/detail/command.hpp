#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "navmend/base/monitor.hpp"
#include "navmend/base/settings.hpp"
#include "navmend/jobs/files.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::jobs {

/// A job as front ends offer it. In C++, call the job's own function instead.
struct Command {
  enum class Inputs : std::uint8_t { kLogs, kOptionalMap, kSource, kTopics };
  enum class Output : std::uint8_t { kNone, kLog, kModel };

  std::string_view name;  ///< One word, or two as in "train scan". With kTopics, a program's.
  std::string_view purpose;
  /// One command a line; a line that starts with "#" explains the next.
  std::string_view examples;
  Inputs inputs;
  Output output;
  void (*describe)(OptionTable&);
  std::function<report::Summary(const Files&, const Settings&, Monitor&)> run;
  bool has_report = false;
};

/// Command::describe for a job's options struct.
template <class Options>
void describe_defaults(OptionTable& table) {
  table.add_defaults<Options>();
}

/// Command::run for `Summary job(const Files&, const Options&, Monitor&)`.
template <class Options, auto job>
report::Summary run_with(const Files& files, const Settings& settings, Monitor& monitor) {
  return job(files, settings.read<Options>(), monitor);
}

/// Command::run for a job whose options have a PerStream member.
template <class Options, auto per_stream, auto job>
report::Summary run_with_sections(const Files& files, const Settings& settings, Monitor& monitor) {
  auto options = settings.read<Options>();
  settings.read_sections(options.*per_stream);
  return job(files, options, monitor);
}

const std::vector<Command>& commands();

/// A command's options, with `seed` and `threads`, which every command takes.
OptionTable options_of(const Command& command);

/// Reads a config file into `settings`. Throws InputError.
void load_config(const std::filesystem::path& file, Settings& settings);

/// Runs a command on as many threads as the settings allow, and writes its report if they ask for
/// one. That ends with `invocation`, the words that were typed. Throws Error.
report::Summary run(const Command& command, Files files, const Settings& settings, Monitor& monitor,
                    std::string_view invocation = {});

}  // namespace navmend::jobs
