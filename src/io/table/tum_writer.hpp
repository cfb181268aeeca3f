#pragma once

#include <memory>

#include "navmend/io/output.hpp"

namespace navmend::io::text {

/// Writes poses, or the poses of odometry. The format has no mark, so it takes no fixes: an
/// estimate would pass for a measurement. A height or an angle that is not known is 0.
std::unique_ptr<Sink> create_tum(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor);

}  // namespace navmend::io::text
