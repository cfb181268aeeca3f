#pragma once

#include <filesystem>

#include "navmend/base/monitor.hpp"
#include "navmend/io/log.hpp"

namespace navmend::io {

/// All that a reader is given.
struct Input {
  std::filesystem::path file;  ///< To open: a folder, or a regular file that is not empty.
  std::filesystem::path name;  ///< To show. It differs from `file` for a copy of standard input.
  ReadOptions options;
  Needs needs;
  Monitor& monitor;  ///< Repeats no warning, so a reader may warn on every pass.
};

}  // namespace navmend::io
