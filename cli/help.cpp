#include "help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "navmend/base/text.hpp"

namespace navmend::cli {
namespace {

using jobs::Command;

constexpr std::size_t kTermWidth = 28;
constexpr std::size_t kLineWidth = 100;

/// A term, and beside it its meaning in wrapped lines.
std::string entry(std::string_view term, std::string_view meaning) {
  std::string text;
  std::string line = fmt::format("  {:{}}", term, kTermWidth - 3);
  for (const std::string_view word : split(meaning, ' ')) {
    if (line.size() + word.size() >= kLineWidth) {
      text += line + "\n";
      line = std::string(kTermWidth - 1, ' ');
    }
    line += fmt::format(" {}", word);
  }
  return text + line + "\n";
}

std::string meaning_of(const Option& option) {
  std::string meaning = option.help;
  if (!option.choices.empty()) meaning += fmt::format(": {}", fmt::join(option.choices, ", "));
  if (!option.default_text.empty() && !(option.is_flag && option.is_switch)) {
    meaning += fmt::format(" [{}]", option.default_text);
  }
  return meaning;
}

}  // namespace

std::string flag_name(const Option& option) {
  std::string flag = "--" + option.name;
  std::replace(flag.begin(), flag.end(), '_', '-');
  return flag;
}

std::string usage_line(const Command& command) {
  if (command.inputs == Command::Inputs::kTopics) return fmt::format("{} [FLAGS]", command.name);
  constexpr std::string_view kInputs[] = {"LOG...", "[MAP.yaml]", "SOURCE"};
  constexpr std::string_view kOutputs[] = {"", " -o OUT", " -o MODEL"};
  return fmt::format("navmend {} {}{} [FLAGS]", command.name,
                     kInputs[static_cast<int>(command.inputs)],
                     kOutputs[static_cast<int>(command.output)]);
}

std::string program_help() {
  std::string text =
      "navmend keeps a mobile robot's navigation data whole.\n\n"
      "Usage: navmend COMMAND ...\n\nCommands:\n";
  for (const Command& command : jobs::commands()) text += entry(command.name, command.purpose);
  return text +
         "\nExamples:\n"
         "  navmend simulate -o run.mcap\n"
         "  navmend check run.mcap\n"
         "  navmend repair run.mcap -o repaired.mcap\n\n"
         "`navmend COMMAND --help` has a command's flags; `navmend --version`, the version.\n"
         "Exit status: 0 done, 1 bad input or failure, 2 bad usage.\n";
}

std::string command_help(const Command& command) {
  std::string text =
      fmt::format("{}.\n\nUsage: {}\n\nExamples:\n", command.purpose, usage_line(command));
  for (const std::string_view line : split(command.examples, '\n')) {
    text += fmt::format("  {}\n", line);
  }

  std::string flags;
  std::string others;
  std::set<std::string> shown;
  const OptionTable table = jobs::options_of(command);
  for (const Option& option : table.options()) {
    // A shared name is listed again only where it means something else.
    const bool is_common = option.name == "seed";
    if ((is_common && !option.is_flag) ||
        !shown.insert(option.name + (is_common ? "" : meaning_of(option))).second) {
      continue;
    }
    if (option.is_flag) {
      flags += entry(flag_name(option) + " " + option.value_name, meaning_of(option));
    } else {
      others += entry(option.name, meaning_of(option));
    }
  }
  text += "\nFlags:\n";
  if (command.output != Command::Output::kNone) {
    text += entry("-o, --output FILE", "The file to write. It appears whole or not at all");
  }
  text += flags + entry("--json", "Print the summary as JSON") +
          entry("--config FILE.yaml", "Read options from a file; flags beat it");
  return others.empty() ? text : text + "\nFurther options, for --set NAME=VALUE:\n" + others;
}

}  // namespace navmend::cli
