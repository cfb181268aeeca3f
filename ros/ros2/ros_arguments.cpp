#include "ros_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "navmend/base/error.hpp"
#include "navmend/base/text.hpp"

namespace navmend::ros2 {
namespace {

bool is_token(std::string_view token) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) == 0 &&
         std::all_of(token.begin(), token.end(), is_allowed);
}

void require_full_name(const std::string& name) {
  const std::vector<std::string_view> tokens = split(name, '/');
  if (tokens.size() < 2 || !tokens[0].empty() || name.find(' ') != std::string::npos ||
      !std::all_of(tokens.begin() + 1, tokens.end(), is_token)) {
    throw UsageError(fmt::format("'{}' is no name that ROS 2 allows", name),
                     "a name is letters, digits and _ between single slashes");
  }
}

}  // namespace

RosArguments::RosArguments(const std::vector<std::string>& words) {
  bool inside = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--ros-args" || (inside && word == "--")) {
      inside = word != "--";
    } else if (inside) {
      take(word, ++i < words.size() ? words[i] : "");
    } else {
      flags_.push_back(word);
    }
  }
  require_full_name(node_name());
}

void RosArguments::take(const std::string& flag, const std::string& rule) {
  const bool is_parameter = flag == "-p" || flag == "--param";
  if (!is_parameter && flag != "-r" && flag != "--remap") {
    throw UsageError(fmt::format("after --ros-args, the node takes -r and -p, but not {}", flag),
                     "give it flags or --config instead, before --ros-args");
  }
  const std::size_t sign = rule.find(":=");
  if (sign == std::string::npos || sign == 0) {
    throw UsageError(fmt::format("{} is '{}': expected NAME:=VALUE", flag, rule));
  }
  const std::string name = rule.substr(0, sign);
  const std::string value = rule.substr(sign + 2);
  if (is_parameter) {
    parameters_.emplace_back(name, value);
  } else if (name == "__ns") {
    namespace_ = value == "/" ? "" : value;
  } else if (name == "__node" || name == "__name") {
    node_ = value;
  } else {
    remappings_.emplace_back(name, value);
  }
}

std::string RosArguments::expand(const std::string& name) const {
  std::string full = name;
  if (name.rfind('~', 0) == 0) {
    full.replace(0, 1, node_name());
  } else if (name.rfind('/', 0) != 0) {
    full.insert(0, namespace_ + "/");
  }
  require_full_name(full);
  return full;
}

std::string RosArguments::resolve(const std::string& topic) const {
  std::string full = expand(topic);
  for (const auto& [from, to] : remappings_) {
    if (expand(from) == full) return expand(to);
  }
  return full;
}

}  // namespace navmend::ros2
