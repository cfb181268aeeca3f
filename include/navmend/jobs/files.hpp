// The files of a job. No job replaces one of its inputs, or a file of another kind than it writes.
#pragma once

#include <filesystem>
#include <vector>

namespace navmend::jobs {

struct Memory;

/// What a job reads and writes. Before any work, a job throws UsageError if one of its outputs is
/// an input, a part of one, or another output, or if it would replace a file of another kind.
struct Files {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;    ///< Empty for a job that writes nothing.
  std::filesystem::path config{};  ///< Already read; named so that no output replaces it.
  /// If given, the job fills Summary::charts; run() writes the page.
  std::filesystem::path report{};
  const Memory* memory = nullptr;  ///< Further inputs, and what takes an empty output's place.
};

}  // namespace navmend::jobs
