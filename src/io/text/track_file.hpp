#pragma once

#include <memory>

#include "io/input.hpp"
#include "navmend/io/output.hpp"

namespace navmend::io::text {

/// Yields the track points; or, if there are none, the waypoints and route points that have a time.
std::unique_ptr<Source> open_gpx(const Input& input);

/// Yields the points of each gx:Track; or, if there is none, the placemarks that have a time.
std::unique_ptr<Source> open_kml(const Input& input);

/// Both write a track of measurements and one of estimates, and leave out epochs without a fix.
std::unique_ptr<Sink> create_gpx(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor);
std::unique_ptr<Sink> create_kml(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor);

}  // namespace navmend::io::text
