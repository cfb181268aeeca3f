#include "ros_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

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

std::pair<std::string, std::string> split_rule(const std::string& flag, const std::string& rule) {
  const std::size_t sign = rule.find(":=");
  if (sign == std::string::npos || sign == 0) {
    throw UsageError(fmt::format("{} is '{}': expected NAME:=VALUE", flag, rule));
  }
  return {rule.substr(0, sign), rule.substr(sign + 2)};
}

}  // namespace

RosArguments::RosArguments(const std::vector<std::string>& words, OptionTable known) {
  Pairs settings;  // They wait until the node's name is known.
  bool inside = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--ros-args" || (inside && word == "--")) {
      inside = word != "--";
    } else if (!inside) {
      flags_.push_back(word);
    } else if (const std::string value = ++i < words.size() ? words[i] : "";
               word == "-r" || word == "--remap") {
      const auto [from, to] = split_rule(word, value);
      remap(from, to);
    } else {
      settings.emplace_back(word, value);
    }
  }
  require_full_name(node_name());

  for (const auto& [flag, value] : settings) {
    if (flag == "-p" || flag == "--param") {
      parameters_.push_back(split_rule(flag, value));
    } else if (flag == "--params-file") {
      read_file(value, known);
    } else {
      throw UsageError(
          fmt::format("after --ros-args, the node takes -r, -p and --params-file, but not {}",
                      flag),
          "its own flags go before --ros-args");
    }
  }
}

void RosArguments::remap(const std::string& from, const std::string& to) {
  if (from == "__ns") {
    namespace_ = to == "/" ? "" : to;
  } else if (from == "__node" || from == "__name") {
    node_ = to;
  } else {
    remappings_.emplace_back(from, to);
  }
}

void RosArguments::read_file(const std::string& file, OptionTable& known) {
  if (file.empty()) throw UsageError("--params-file names no file");
  if (const std::optional<cli::Parameters> found = read_params_file(file, node_name(), known)) {
    parameters_.insert(parameters_.end(), found->begin(), found->end());
  } else {
    unused_files_.push_back(file);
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
