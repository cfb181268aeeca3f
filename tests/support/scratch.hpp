#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "navmend/base/error.hpp"
#include "navmend/base/monitor.hpp"

namespace navmend::test {

/// A folder of the test's own, removed with all that it holds.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "navmend-test-XXXXXX";
    folder_ = ::mkdtemp(pattern.data());
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file(folder_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      found.push_back(entry.path().filename());
    }
    return found;
  }

 private:
  std::filesystem::path folder_;
};

/// Keeps a job's warnings.
struct Warnings : Monitor {
  void warn(const std::string& message) override { messages.push_back(message); }
  std::vector<std::string> messages;
};

/// The message and hint of the `Kind` of error that `action` throws; empty if it throws none.
template <class Kind = Error, class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Kind& error) {
    return std::string(error.what()) + "\n" + error.hint();
  }
  return {};
}

}  // namespace navmend::test
