#pragma once

#include <string>
#include <vector>

#include "navmend/jobs/detail/command.hpp"

namespace navmend::cli {

/// What the command line asks for.
struct Invocation {
  const jobs::Command* command = nullptr;  ///< Null if it asks only for `text`.
  std::string text;                        ///< Such as help or the version.
  std::string typed;                       ///< The command line, as a shell would take it again.
  jobs::Files files;
  Settings settings;
  bool json = false;
};

/// Throws UsageError, or InputError for a bad config file.
Invocation parse_arguments(int count, const char* const* words);

/// The same for a program that has only this command. `words` follow the program's name.
Invocation parse_arguments(const jobs::Command& command, std::vector<std::string> words);

}  // namespace navmend::cli
