#include "navmend/base/detail/model_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <fstream>
#include <string_view>

#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend {
namespace {

constexpr std::string_view kMagic = "NAVMEND\n";
constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{2} << 30;

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void append_number(std::string& bytes, std::uint64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

}  // namespace

std::string to_bytes(const ModelFile& model) {
  constexpr std::size_t kMostFrameBytes = 512;
  if (model.payload.size() > kMaxModelBytes - kMostFrameBytes) {
    throw Error("the model is larger than the 2 GiB that can be loaded", "train a smaller one");
  }
  std::string bytes(kMagic);
  bytes.reserve(model.payload.size() + kMostFrameBytes);
  append_number(bytes, model.kind.size(), 1);
  bytes += model.kind;
  append_number(bytes, model.version, 4);
  append_number(bytes, model.payload.size(), 8);
  bytes += model.payload;
  append_number(bytes, checksum(bytes), 4);
  return bytes;
}

ModelFile parse_model(std::string bytes, const std::filesystem::path& file, const std::string& kind,
                      std::uint32_t newest_version) {
  std::string_view rest = bytes;
  const auto take = [&](std::uint64_t size) {
    if (size > rest.size()) throw InputError(file, "is cut short", "copy or train the model again");
    const std::string_view part = rest.substr(0, size);
    rest.remove_prefix(size);
    return part;
  };
  const auto take_number = [&](int size) {
    std::uint64_t value = 0;
    int shift = -8;
    for (const unsigned char byte : take(size)) value |= std::uint64_t{byte} << (shift += 8);
    return value;
  };

  if (rest.empty() || rest.substr(0, kMagic.size()) != kMagic.substr(0, rest.size())) {
    throw InputError(file, "is not a navmend model", "`navmend train` makes one");
  }
  take(kMagic.size());
  ModelFile model;
  model.kind = take(take_number(1));
  model.version = take_number(4);
  const std::string_view payload = take(take_number(8));
  const std::uint32_t expected = checksum({bytes.data(), bytes.size() - rest.size()});
  if (take_number(4) != expected || !rest.empty()) {
    throw InputError(file, "is damaged: its checksum is wrong", "copy or train the model again");
  }
  if (model.kind != kind) {
    throw InputError(file,
                     fmt::format("is a {} model, not a {} model", printable(model.kind), kind),
                     fmt::format("`navmend train {}` makes one", kind));
  }
  if (model.version > newest_version) {
    throw InputError(file,
                     fmt::format("has format version {}, and this navmend reads up to {}",
                                 model.version, newest_version),
                     "upgrade navmend, or train the model again with this one");
  }
  // In place, since a model may take a hundred megabytes.
  const std::size_t size = payload.size();
  bytes.erase(0, payload.data() - bytes.data()).resize(size);
  model.payload = std::move(bytes);
  return model;
}

ModelFile read_model(const std::filesystem::path& file, const std::string& kind,
                     std::uint32_t newest_version) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw InputError(file, "cannot be read: " + error.message());
  if (size > kMaxModelBytes) throw InputError(file, "is larger than the 2 GiB allowed for a model");
  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(file, "cannot be read: " + system_message());
  }
  return parse_model(std::move(bytes), file, kind, newest_version);
}

}  // namespace navmend
