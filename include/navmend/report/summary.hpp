// What every job returns: text for people, the same as JSON, and its findings.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "navmend/data/finding.hpp"

namespace navmend::report {

using Json = nlohmann::ordered_json;

/// What a job found and did.
struct Summary {
  Json data = Json::object();  ///< For `--json`. Keys carry their unit; NaN becomes null.
  std::string text;            ///< For people: whole lines, with names from a log made printable().
  bool failed = false;         ///< The job ran, but the user asked that what it found fail it.
  Json charts =
      Json::object();  ///< What a report draws beyond `data`; empty unless one was asked for.
  /// A job puts these into `data` and `text` at its end, with show_findings().
  std::vector<Finding> findings{};

  /// Adds the keys, the lines and the findings of another.
  void append(const Summary& more);
};

/// Sorts the findings, the worst first, and adds them to the data and the text. People are shown
/// seconds from `zero`, the log's start.
void show_findings(Summary& summary, Time zero);

/// Indented, with a final line end. Broken UTF-8 in a name is replaced.
std::string to_text(const Json& data);

}  // namespace navmend::report
