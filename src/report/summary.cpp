#include "navmend/report/summary.hpp"

namespace navmend::report {

std::string to_text(const Json& data) {
  return data.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace navmend::report
