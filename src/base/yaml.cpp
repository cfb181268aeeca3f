#include "navmend/base/detail/yaml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "navmend/base/detail/text.hpp"

namespace navmend {

namespace {

constexpr std::size_t kMaxYamlBytes = 16 << 20;

/// yaml-cpp takes neither a lone CR as a line's end, nor a pasted no-break space after a colon.
void mend_blanks(std::string& text) {
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  constexpr std::string_view kPasted = ":\u00A0";
  for (std::size_t at = text.find(kPasted); at != std::string::npos; at = text.find(kPasted, at)) {
    text.replace(at, kPasted.size(), ":  ");
  }
}

/// YAML::Load() would drop all that follows a second "---" without a word.
void refuse_second_document(std::string_view text, const std::filesystem::path& file) {
  bool has_content = false;
  std::int64_t end_line = 0;
  std::int64_t line_number = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    const std::string_view line = trim(text.substr(at, end - at));
    ++line_number;
    if ((line == "---" || line == "...") && text[at] == line[0]) {
      if (has_content) end_line = line_number;
    } else if (!line.empty() && line[0] != '#' && line[0] != '%' && line[0] != '\xEF') {
      if (end_line > 0) {
        throw InputError({file, end_line}, "a second YAML document starts here",
                         "remove this line");
      }
      has_content = true;
    }
  }
}

}  // namespace

YAML::Node load_yaml(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) throw InputError(file, "is a folder, not a YAML file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(file, "cannot be read: " + system_message());
  std::string text;
  for (std::string block(1 << 14, '\0'); stream;) {
    stream.read(block.data(), static_cast<std::streamsize>(block.size()));
    text.append(block, 0, stream.gcount());
    if (text.size() > kMaxYamlBytes) {
      throw InputError(file, "is larger than the 16 MiB allowed for a YAML file");
    }
  }
  mend_blanks(text);
  refuse_second_document(text, file);
  try {
    return YAML::Load(text);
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
