#include "navmend/io/read_options.hpp"

namespace navmend::io {

void describe(ReadOptions& /*options*/, OptionTable& /*table*/) {}

}  // namespace navmend::io
