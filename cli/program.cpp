#include "program.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "navmend/base/detail/output_file.hpp"
#include "navmend/base/detail/text.hpp"
#include "terminal.hpp"

namespace navmend::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

int run(const Invocation& invocation) {
  if (invocation.command == nullptr) {
    write_file("-", invocation.text);
    return 0;
  }
  const report::Summary summary = [&] {
    Terminal terminal;
    return jobs::run(*invocation.command, invocation.files, invocation.settings, terminal,
                     invocation.typed);
  }();
  const std::string text = invocation.json ? report::to_text(summary.data) : summary.text;
  if (invocation.files.output == "-") {
    std::fputs(text.c_str(), stderr);
  } else {
    write_file("-", text);
  }
  return summary.failed ? kFailure : 0;
}

int fail(int status, std::string_view what, std::string_view hint = {}) {
  std::string text = fmt::format("navmend: {}\n", printable(what));
  if (!hint.empty()) text += fmt::format("  hint: {}\n", printable(hint));
  std::fputs(text.c_str(), stderr);
  // Dying of the signal tells a calling shell to stop its own loop too.
  if (const int signal = Terminal::stop_signal(); signal != 0) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  return status;
}

}  // namespace

int run_program(const std::function<Invocation()>& parse) {
  try {
    return run(parse());
  } catch (const UsageError& error) {
    return fail(kBadUsage, error.what(), error.hint());
  } catch (const Error& error) {
    return fail(kFailure, error.what(), error.hint());
  } catch (const std::bad_alloc&) {
    return fail(kFailure, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailure, error.what());
  }
}

}  // namespace navmend::cli
