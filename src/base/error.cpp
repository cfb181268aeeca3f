#include "navmend/base/error.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace navmend {

Place Place::at_byte(std::filesystem::path path, std::uint64_t offset) {
  Place place(std::move(path));
  place.byte = static_cast<std::int64_t>(offset);
  return place;
}

std::string to_string(const Place& place) {
  if (place.line > 0) return fmt::format("{}:{}", place.file.string(), place.line);
  if (place.byte >= 0) return fmt::format("{}, byte {}", place.file.string(), place.byte);
  return place.file.string();
}

InputError::InputError(const Place& place, const std::string& what, std::string hint)
    : Error(fmt::format("{}: {}", to_string(place), what), std::move(hint)) {}

OutputError::OutputError(const Place& place, const std::string& what, std::string hint)
    : Error(fmt::format("{}: {}", to_string(place), what), std::move(hint)) {}

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace navmend
