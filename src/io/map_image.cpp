#include "io/map_image.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>

#include "navmend/base/error.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend::io {
namespace {

/// Refuses a size past the limit, or past what a file of this length can hold.
std::size_t count_pixels(const MapImage& image, const std::filesystem::path& file,
                         std::uintmax_t most_pixels_per_byte) {
  if (image.width <= 0 || image.height <= 0)
    throw InputError(file, "has no valid width and height");
  const std::size_t pixels = static_cast<std::size_t>(image.width) * image.height;
  if (pixels > OccupancyGrid::kMaxCells) {
    throw InputError(file, fmt::format("has {} x {} pixels, more than the {} allowed", image.width,
                                       image.height, OccupancyGrid::kMaxCells));
  }
  if (pixels > std::filesystem::file_size(file) * most_pixels_per_byte) {
    throw InputError(file,
                     fmt::format("is too short for {} x {} pixels", image.width, image.height));
  }
  return pixels;
}

/// The next number of a PGM's text, after any comments; -1 if there is none.
int next_pgm_number(std::istream& stream) {
  while ((stream >> std::ws).peek() == '#') {
    stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  int value = -1;
  return stream >> value ? value : -1;
}

/// stb_image reads neither the text form nor a white other than 255 or 65535.
MapImage read_pgm(std::istream& stream, bool is_text, const std::filesystem::path& file) {
  MapImage image;
  image.width = next_pgm_number(stream);
  image.height = next_pgm_number(stream);
  const int white = next_pgm_number(stream);
  if (white <= 0 || white > 65'535) throw InputError(file, "has no valid PGM header");
  image.greys.resize(count_pixels(image, file, 1));
  const auto size = static_cast<std::streamsize>(image.greys.size());
  // One blank ends the header, or two if it was saved with CRLF.
  if (stream.get() == '\r' && stream.peek() == '\n' &&
      std::filesystem::file_size(file) - stream.tellg() > image.greys.size()) {
    stream.get();
  }
  if (!is_text && white == 255) {
    stream.read(reinterpret_cast<char*>(image.greys.data()), size);
  } else {
    for (std::uint8_t& grey : image.greys) {
      int value = is_text ? next_pgm_number(stream) : stream.get();
      if (!is_text && white > 255) value = value * 256 + stream.get();
      grey = static_cast<std::uint8_t>((std::clamp(value, 0, white) * 255 + white / 2) / white);
    }
  }
  if (!stream) throw InputError(file, "ends before its last pixel");
  return image;
}

MapImage read_with_stb(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostPixelsPerByte = 8 * 1032;  // One bit each, at deflate's best.
  MapImage image;
  int channels = 0;
  if (stbi_info(file.c_str(), &image.width, &image.height, &channels) == 0) {
    throw InputError(file, "is no PGM, PNG, BMP or JPEG image");
  }
  count_pixels(image, file, kMostPixelsPerByte);
  const std::unique_ptr<stbi_uc, void (*)(void*)> data(
      stbi_load(file.c_str(), &image.width, &image.height, &channels, 0), stbi_image_free);
  if (!data) throw InputError(file, "is a damaged image");
  image.greys.resize(count_pixels(image, file, kMostPixelsPerByte));
  const bool has_alpha = channels % 2 == 0;
  if (has_alpha) image.see_through.resize(image.greys.size());
  for (std::size_t i = 0; i < image.greys.size(); ++i) {
    const stbi_uc* pixel = data.get() + i * channels;
    image.greys[i] = channels < 3 ? pixel[0] : (pixel[0] + pixel[1] + pixel[2] + 1) / 3;
    if (has_alpha) image.see_through[i] = pixel[channels - 1] < 255;
  }
  return image;
}

}  // namespace

MapImage read_map_image(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(file, "cannot be read: " + system_message());
  if (!std::filesystem::is_regular_file(file)) throw InputError(file, "is not an image file");
  const int letter = stream.get();
  const int form = stream.get();
  if (letter == 'P' && (form == '2' || form == '5')) return read_pgm(stream, form == '2', file);
  return read_with_stb(file);
}

}  // namespace navmend::io
