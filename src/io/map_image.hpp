#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace navmend::io {

/// A map's picture, from the top row down.
struct MapImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> greys;  ///< 0 is black. A colour gives the mean of its channels.
  std::vector<bool> see_through;    ///< Empty, or whether each pixel is less than opaque.
};

/// Reads PGM (binary or text), PNG, BMP or JPEG. Throws InputError.
MapImage read_map_image(const std::filesystem::path& file);

}  // namespace navmend::io
