#include "navmend/base/yaml.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "navmend/base/text.hpp"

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

void for_each_key(
    const YAML::Node& mapping, const std::filesystem::path& file,
    const std::function<void(const std::string&, const YAML::Node&, const Place&)>& take) {
  if (mapping.IsNull()) return;
  if (!mapping.IsMap()) {
    throw InputError(place_of(mapping, file), "expected lines of the form 'name: value'");
  }
  std::set<std::string> seen;
  for (const auto& pair : mapping) {
    const Place place = place_of(pair.first, file);
    if (!pair.first.IsScalar()) throw InputError(place, "expected a name before the ':'");
    const std::string& key = pair.first.Scalar();
    if (!seen.insert(key).second) {
      throw InputError(place, fmt::format("'{}' is given twice", printable(key)));
    }
    take(key, pair.second, place);
  }
}

}  // namespace navmend
