#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <functional>
#include <string>

#include "navmend/base/error.hpp"

namespace navmend {

/// Parses a YAML file of up to 16 MiB. Throws InputError with the line of a syntax error.
YAML::Node load_yaml(const std::filesystem::path& file);

inline Place place_of(const YAML::Node& node, const std::filesystem::path& file) {
  return {file, node.Mark().line + 1};
}

/// Calls `take(key, value, place)` for each key of a mapping, which may be empty. Throws InputError
/// if the node is no mapping, or has a key twice.
void for_each_key(
    const YAML::Node& mapping, const std::filesystem::path& file,
    const std::function<void(const std::string&, const YAML::Node&, const Place&)>& take);

}  // namespace navmend
