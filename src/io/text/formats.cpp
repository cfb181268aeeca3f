#include "io/text/formats.hpp"

#include "navmend/base/error.hpp"

namespace navmend::io {

std::unique_ptr<Source> open_text(const Input& input) {
  throw InputError(input.name, "is in no format that navmend reads");
}

std::vector<OutputFormat> text_outputs() { return {}; }

}  // namespace navmend::io
