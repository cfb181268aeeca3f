#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>

#include "navmend/base/error.hpp"

namespace navmend {

/// Parses a YAML file of up to 16 MiB. Throws InputError with the line of a syntax error.
YAML::Node load_yaml(const std::filesystem::path& file);

inline Place place_of(const YAML::Node& node, const std::filesystem::path& file) {
  return {file, node.Mark().line + 1};
}

}  // namespace navmend
