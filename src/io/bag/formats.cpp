#include "io/bag/formats.hpp"

namespace navmend::io {

std::unique_ptr<Source> open_bag(const Input& /*input*/) { return nullptr; }

std::vector<OutputFormat> bag_outputs() { return {}; }

}  // namespace navmend::io
