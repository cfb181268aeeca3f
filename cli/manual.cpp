#include "manual.hpp"

#include <fmt/core.h>

#include "listing.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::cli {
namespace {

/// A line that roff prints as it is typed, so that a flag can be searched for and pasted.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";  // Or a leading dot would start a request.
  for (const char c : text) {
    switch (c) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '\'':
        line += "\\(aq";
        break;
      case '`':
        line += "\\(ga";
        break;
      case '^':
        line += "\\(ha";
        break;
      default:
        line += c;
    }
  }
  return line + "\n";
}

std::string roff_entries(const std::vector<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries) {
    text += ".TP\n.B " + roff_line(entry.term()) + roff_line(entry.meaning());
  }
  return text;
}

/// Set as running text, so that a long one wraps on a narrow terminal.
std::string roff_examples(std::string_view lines) {
  std::string text = ".PP\n";
  for (const std::string_view line : split(lines, '\n')) text += roff_line(line) + ".br\n";
  return text;
}

std::string roff_command(const jobs::Command& command) {
  const Listing listing = listing_of(command);
  std::string text = ".SS " + roff_line(usage_line(command)) +
                     roff_line(fmt::format("{}.", command.purpose)) +
                     roff_examples(command.examples) + roff_entries(listing.flags);
  if (listing.settings.empty()) return text;
  return text + ".RS\n" + roff_entries(listing.settings) + ".RE\n";  // Indented below --set.
}

}  // namespace

std::string manual_page() {
  std::string commands;
  for (const jobs::Command& command : jobs::commands()) commands += roff_command(command);
  return fmt::format(R"(.TH NAVMEND 1 "" "navmend {version}" "User Commands"
.nh
.ad l
.SH NAME
navmend \- {tagline}
.SH SYNOPSIS
.B navmend
.IR COMMAND " ..."
.br
.B navmend
.RI [ COMMAND ]
.B \-\-help
.br
.B navmend \-\-version
.SH DESCRIPTION
navmend finds and fills the LiDAR beams that a robot's body blocks, bridges GNSS outages, and raises
an alarm when the pose leaves its forecast path.
It never changes a measurement. Every estimate is marked, and has a 95% error bound.
.PP
A log's format is recognised from its content, and an output's from its extension.
Several logs are merged by time. Defaults stand in square brackets below.
{examples}.SH COMMANDS
{commands}.SH EXIT STATUS
{statuses}.
.SH SEE ALSO
The whole manual is installed in
.IR share/doc/navmend ;
start at
.IR README.md .
)",
                     fmt::arg("version", NAVMEND_VERSION), fmt::arg("tagline", kTagline),
                     fmt::arg("examples", roff_examples(kFirstExamples)),
                     fmt::arg("commands", commands), fmt::arg("statuses", kExitStatuses));
}

}  // namespace navmend::cli
