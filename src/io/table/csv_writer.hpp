#pragma once

#include <memory>

#include "navmend/io/output.hpp"

namespace navmend::io::text {

/// Writes one stream of any kind, with the columns that its preview showed a need for.
std::unique_ptr<Sink> create_csv(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor);

}  // namespace navmend::io::text
