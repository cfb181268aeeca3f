#include "navmend/report/summary.hpp"

namespace navmend::report {

void Summary::append(const Summary& more) {
  data.update(more.data);
  text += more.text;
  failed = failed || more.failed;
}

std::string to_text(const Json& data) {
  return data.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace navmend::report
