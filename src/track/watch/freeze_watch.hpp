#pragma once

#include <array>
#include <optional>

#include "navmend/track/options.hpp"
#include "track/watch/routine.hpp"
#include "track/watch/row.hpp"

namespace navmend::track {

/// Finds a pose that repeats exactly, straight out of motion. A robot that stops slows down first.
class FreezeWatch {
 public:
  FreezeWatch(Routine& routine, const WatchOptions& options, double period_s, Bell& bell)
      : routine_(routine), options_(options), period_s_(period_s), bell_(bell) {}

  /// A verdict if the row belongs to such a hold, or ends one. `wheel_stride_m` is the wheels'
  /// latest way in a period, or NaN.
  std::optional<Verdict> judge(const Row& row, double wheel_stride_m);

  /// Settles an open event, and forgets the last rows.
  void interrupt();

 private:
  struct Hold {
    Time from;
    double stride_m = 0;  ///< Just before it.
    double periods = 0;
    int rows = 0;
    std::optional<Alarm> alarm;
  };

  /// Then even a stop does not explain a repeat.
  [[nodiscard]] bool jitters_at_rest() const;
  [[nodiscard]] bool was_under_way() const;
  Verdict go_on(const Row& row, double wheel_stride_m);
  Verdict end(const Row& row);

  Routine& routine_;
  WatchOptions options_;
  double period_s_;
  Bell& bell_;

  std::optional<Hold> hold_;
  std::array<double, 5> strides_m_{};  ///< Newest first.
  int changing_rows_ = 0;              ///< Since the pose last repeated.
};

}  // namespace navmend::track
