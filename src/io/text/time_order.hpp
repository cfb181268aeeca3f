#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>

#include "io/text/text_file.hpp"
#include "navmend/core/time.hpp"

namespace navmend::io::text {

/// Warns of a table that was sorted by another column, or whose times were rounded away.
/// The file must outlive it.
class TimeOrder {
 public:
  explicit TimeOrder(const TextFile& file) : file_(file) {}

  /// Takes the time of the file's last line.
  void see(Time time) {
    ++rows_;
    repeats_ += last_ == time ? 1 : 0;
    if (last_ && time < *last_ && steps_back_++ == 0) first_step_back_ = file_.line_number();
    last_ = time;
  }

  void report() const {
    const Input& input = file_.input();
    if (steps_back_ > 0) {
      input.monitor.warn(
          fmt::format("{}:{}: the time steps back, in {} of {} rows; unless the clock did so, sort "
                      "them by time",
                      input.name.string(), first_step_back_, steps_back_, rows_));
    }
    if (repeats_ > 2 && 3 * repeats_ > rows_) {
      input.monitor.warn(fmt::format(
          "{}: {} of {} rows have the time of the row above; if a spreadsheet rounded the times, "
          "save them with all their digits",
          input.name.string(), repeats_, rows_));
    }
  }

 private:
  const TextFile& file_;
  std::optional<Time> last_;
  std::int64_t rows_ = 0;
  std::int64_t repeats_ = 0;
  std::int64_t steps_back_ = 0;
  std::int64_t first_step_back_ = 0;  ///< Its line.
};

}  // namespace navmend::io::text
