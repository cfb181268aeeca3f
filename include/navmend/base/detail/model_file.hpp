#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace navmend {

/// A trained model as it is stored: "NAVMEND\n", the kind's length (1 byte) and name, the version
/// (4 bytes), the payload's length (8), the payload, and a CRC-32 of all before it. Little-endian.
struct ModelFile {
  std::string kind;           ///< Such as "scan" or "track".
  std::uint32_t version = 0;  ///< Of the payload's layout, counted for each kind from 1.
  std::string payload;
};

/// Throws Error for a model too large to be read again.
std::string to_bytes(const ModelFile& model);

/// Throws InputError naming `file` if the bytes are no model, cut, damaged, of another kind, or of
/// a version above `newest_version`.
ModelFile parse_model(std::string bytes, const std::filesystem::path& file, const std::string& kind,
                      std::uint32_t newest_version);

/// Reads a file of up to 2 GiB, and parses it.
ModelFile read_model(const std::filesystem::path& file, const std::string& kind,
                     std::uint32_t newest_version);

}  // namespace navmend
