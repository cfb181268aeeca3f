#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "navmend/base/monitor.hpp"

namespace navmend::cli {

/// Prints warnings on standard error, with a progress bar if that is a terminal, and turns Ctrl-C
/// into Cancelled so that the job cleans up. A second Ctrl-C ends the program at once.
class Terminal final : public Monitor {
 public:
  Terminal();
  ~Terminal() override;

  void warn(const std::string& message) override;
  void progress(std::string_view step, double share) override;
  [[nodiscard]] bool is_asked_to_stop() const override { return stop_signal() != 0; }

  /// The signal that asked to stop, or 0.
  static int stop_signal();

 private:
  void clear_bar();

  bool is_terminal_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point next_drawing_;
};

}  // namespace navmend::cli
