#pragma once

#include "navmend/core/time.hpp"
#include "navmend/twin/detail/options.hpp"

namespace navmend::twin {

/// FaultOptions on the twin's clock, with the defaults of their kind.
struct Fault {
  Fault(const FaultOptions& options, Time zero)
      : kind(options.kind),
        start(kind == FaultKind::kWrongStart ? zero : zero + from_seconds(options.start_s)),
        size(options.size.value_or(usual_size(kind))) {
    constexpr double kUsualSlipS = 2;
    if (options.duration_s || kind == FaultKind::kSlip) {
      end = start + from_seconds(options.duration_s.value_or(kUsualSlipS));
    }
  }

  static double usual_size(FaultKind kind) {
    if (kind == FaultKind::kCreep) return 0.02;
    return kind == FaultKind::kSlip ? 1 : 5;
  }

  [[nodiscard]] bool is(FaultKind asked, Time time) const {
    return kind == asked && time >= start && time < end;
  }

  /// The speed that the wheels count beyond the robot's.
  [[nodiscard]] double slip_mps(Time time) const {
    return is(FaultKind::kSlip, time) ? size / to_seconds(end - start) : 0;
  }

  FaultKind kind;
  Time start;
  Time end = Time::max();
  double size;
};

}  // namespace navmend::twin
