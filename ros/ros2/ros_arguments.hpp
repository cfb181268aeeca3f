#pragma once

#include <string>
#include <utility>
#include <vector>

namespace navmend::ros2 {

/// What `--ros-args` says on a command line, as `ros2 run` and launch files write it.
class RosArguments {
 public:
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  /// Takes `-r FROM:=TO` and `-p NAME:=VALUE`, from each `--ros-args` up to a `--`. Throws
  /// UsageError for anything else there.
  explicit RosArguments(const std::vector<std::string>& words);

  /// The words outside `--ros-args`.
  [[nodiscard]] const std::vector<std::string>& flags() const { return flags_; }
  [[nodiscard]] const Pairs& parameters() const { return parameters_; }

  /// With its namespace.
  [[nodiscard]] std::string node_name() const { return namespace_ + "/" + node_; }

  /// The topic's full name, after the first remapping that matches. Throws UsageError.
  [[nodiscard]] std::string resolve(const std::string& topic) const;

 private:
  void take(const std::string& flag, const std::string& rule);
  [[nodiscard]] std::string expand(const std::string& name) const;

  std::vector<std::string> flags_;
  Pairs parameters_;
  Pairs remappings_;
  std::string namespace_;  ///< Empty for the root.
  std::string node_ = "navmend";
};

}  // namespace navmend::ros2
