#include "navmend/report/detail/page.hpp"

namespace navmend::report {

/// page/page.html with its styles and scripts inlined, made by module.cmake.
extern const std::string_view kPageTemplate;

std::string page(std::string_view command, std::string_view invocation, const Summary& summary) {
  constexpr std::string_view kPlaceholder = "{{report}}";
  const Json report = {{"command", command},
                       {"invocation", invocation},
                       {"text", summary.text},
                       {"summary", summary.data},
                       {"charts", summary.charts}};

  const std::size_t at = kPageTemplate.find(kPlaceholder);
  std::string html(kPageTemplate.substr(0, at));
  // Without a "<" nothing in the data can close its script element, or open a comment.
  for (const char c : report.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      html += "\\u003c";
    } else {
      html += c;
    }
  }
  return html.append(kPageTemplate.substr(at + kPlaceholder.size()));
}

}  // namespace navmend::report
