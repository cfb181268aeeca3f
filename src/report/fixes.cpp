#include "navmend/report/fixes.hpp"

namespace navmend::report {

Summary summarize(const engine::FixFindings& findings) {
  return {{{"measured", findings.measured}}, ""};
}

Summary summarize(const engine::FixSummary& summary) {
  return {{{"measured", summary.measured}}, ""};
}

}  // namespace navmend::report
