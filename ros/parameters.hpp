#pragma once

#include <string>
#include <utility>
#include <vector>

namespace navmend::cli {

/// ROS parameters as flags, ahead of the real ones so that those win. An empty value is no value,
/// as a launch file's unset argument is.
inline std::vector<std::string> with_parameters(
    const std::vector<std::pair<std::string, std::string>>& parameters,
    const std::vector<std::string>& flags) {
  std::vector<std::string> words;
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    words.emplace_back(name == "config" ? "--config=" : "--set=" + name + "=").append(value);
  }
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

}  // namespace navmend::cli
