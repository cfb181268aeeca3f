// Reads and writes maps in the format of ROS's map_server.
#pragma once

#include <filesystem>

#include "navmend/data/occupancy_grid.hpp"

namespace navmend::io {

/// Reads a ROS map_server map: its YAML file, and the image that this names. Throws InputError.
OccupancyGrid read_map(const std::filesystem::path& yaml_file);

/// The image that read_map() would read. Throws InputError.
std::filesystem::path find_map_image(const std::filesystem::path& yaml_file);

/// The image that write_map() puts beside the YAML file.
std::filesystem::path map_image_path(const std::filesystem::path& yaml_file);

/// Writes the YAML file and a PGM image. Throws OutputError.
void write_map(const OccupancyGrid& grid, const std::filesystem::path& yaml_file);

}  // namespace navmend::io
