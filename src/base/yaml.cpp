#include "navmend/base/yaml.hpp"

#include <fstream>

namespace navmend {

YAML::Node load_yaml(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMaxBytes = 16 << 20;
  std::error_code unknown_size;
  const std::uintmax_t bytes = std::filesystem::file_size(file, unknown_size);
  if (!unknown_size && bytes > kMaxBytes) {
    throw InputError(file, "is larger than the 16 MiB allowed for a YAML file");
  }
  if (std::filesystem::is_directory(file)) throw InputError(file, "is a folder, not a YAML file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(file, "cannot be read: " + system_message());
  try {
    return YAML::Load(stream);
  } catch (const YAML::Exception& error) {
    throw InputError({file, error.mark.line + 1}, "is not valid YAML: " + error.msg);
  }
}

}  // namespace navmend
