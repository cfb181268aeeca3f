#include "help.hpp"

#include <fmt/core.h>

#include "listing.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::cli {
namespace {

constexpr std::size_t kTermWidth = 28;
constexpr std::size_t kLineWidth = 100;

/// A term, and beside it its meaning in wrapped lines.
std::string help_row(std::string_view term, std::string_view meaning) {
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

std::string help_entries(std::string_view heading, const std::vector<Entry>& entries) {
  std::string text = entries.empty() ? "" : fmt::format("\n{}:\n", heading);
  for (const Entry& entry : entries) text += help_row(entry.term(), entry.meaning());
  return text;
}

std::string help_examples(std::string_view lines) {
  std::string text = "\nExamples:\n";
  for (const std::string_view line : split(lines, '\n')) text += fmt::format("  {}\n", line);
  return text;
}

}  // namespace

std::string program_help() {
  std::string rows;
  for (const jobs::Command& command : jobs::commands()) {
    rows += help_row(command.name, command.purpose);
  }
  return fmt::format(
      "navmend {}.\n\nUsage: navmend COMMAND ...\n\nCommands:\n{}{}\n"
      "`navmend COMMAND --help` has a command's flags; `navmend --version`, the version.\n"
      "Exit status: {}.\n",
      kTagline, rows, help_examples(kFirstExamples), kExitStatuses);
}

std::string command_help(const jobs::Command& command) {
  const Listing listing = listing_of(command);
  return fmt::format("{}.\n\nUsage: {}\n", command.purpose, usage_line(command)) +
         help_examples(command.examples) + help_entries("Flags", listing.flags) +
         help_entries("Further options, for --set NAME=VALUE", listing.settings);
}

}  // namespace navmend::cli
