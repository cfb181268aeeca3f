#include "navmend/report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "navmend/base/detail/text.hpp"

namespace navmend::report {

void Summary::append(const Summary& more) {
  data.update(more.data);
  text += more.text;
  failed = failed || more.failed;
  findings.insert(findings.end(), more.findings.begin(), more.findings.end());
}

void show_findings(Summary& summary, Time zero) {
  constexpr std::size_t kMostPrinted = 30;
  std::vector<Finding>& findings = summary.findings;
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(b.severity, a.time) < std::tie(a.severity, b.time);
  });
  Json& listed = summary.data["findings"] = Json::array();
  if (!findings.empty()) summary.text += "\nFindings\n";
  for (const Finding& finding : findings) {
    listed.push_back({{"kind", finding.kind},
                      {"severity", to_string(finding.severity)},
                      {"stream", finding.stream},
                      {"start_s", to_seconds(finding.time)},
                      {"end_s", to_seconds(finding.end)},
                      {"text", finding.text}});
    if (listed.size() > kMostPrinted) continue;
    summary.text +=
        fmt::format("  {}: {} on {}, {:.1f} to {:.1f} s\n    {}\n", to_string(finding.severity),
                    finding.kind, printable(finding.stream), to_seconds(finding.time - zero),
                    to_seconds(finding.end - zero), printable(finding.text));
  }
  if (findings.size() > kMostPrinted) {
    summary.text +=
        fmt::format("  and {} more, which --json lists\n", findings.size() - kMostPrinted);
  }
}

std::string to_text(const Json& data) {
  return data.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace navmend::report
