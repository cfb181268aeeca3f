#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace navmend::report {

using Json = nlohmann::ordered_json;

/// What a job found and did.
struct Summary {
  Json data = Json::object();  ///< For `--json`. Keys carry their unit; NaN becomes null.
  std::string text;            ///< For people: whole lines, with names from a log made printable().
  bool failed = false;         ///< The job ran, but the user asked that what it found fail it.
  Json charts =
      Json::object();  ///< What a report draws beyond `data`; empty unless one was asked for.

  /// Adds the keys and the lines of another.
  void append(const Summary& more);
};

/// Indented, with a final line end. Broken UTF-8 in a name is replaced.
std::string to_text(const Json& data);

}  // namespace navmend::report
