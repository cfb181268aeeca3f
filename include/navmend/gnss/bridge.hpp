// Keeps a position available through GNSS outages, live. It uses no heap, exceptions or clock, so
// it also runs on a microcontroller.
#pragma once

#include <optional>

#include "navmend/core/fix.hpp"
#include "navmend/core/motion.hpp"
#include "navmend/gnss/detail/epoch_clock.hpp"
#include "navmend/gnss/detail/gate.hpp"
#include "navmend/gnss/detail/options.hpp"
#include "navmend/gnss/detail/plane.hpp"
#include "navmend/gnss/detail/predictor.hpp"
#include "navmend/gnss/detail/reception.hpp"

namespace navmend::gnss {

/// What became of an epoch that the receiver reported.
struct Receipt {
  /// An outage, as seen when a measured fix ends it.
  struct Return {
    Time start;             ///< The first lost epoch.
    float error_m = kNaNf;  ///< From the prediction to the fix; NaN past `max_outage_s`.
    float bound_m = kNaNf;  ///< Of that prediction.
  };

  Fix fix;                ///< To be passed on. A measured one differs in `suspect` at most.
  bool replaced = false;  ///< It had no measurement, and `fix` is our estimate or our refusal.
  FixStatus status = FixStatus::kNotMeasured;
  bool clock_reset = false;    ///< Its stamp jumped back, and everything was forgotten.
  bool changes_error = false;  ///< The receiver says that it is far better or worse than the last.
  bool lacks_speed = false;    ///< Its speed of 0 stands for an unknown one, since it has moved on.
  std::optional<Return> ends_outage;
  AidFaults aid_faults;
};

/// Keeps a position available through GNSS outages, from earlier data alone.
///
/// It never allocates, throws or reads a clock, so the firmware, the live relay and a replay run
/// the same code. `received` and `now` are on the caller's clock, which may differ from the stamps
/// by any offset. Call advance_to() before each push(), and whenever else you like: estimates
/// depend on the samples and their `received` alone. Use from one thread at a time.
///
/// `take` is called with a `const Fix&` for each epoch that the receiver left out, in order: an
/// estimate, or Origin::kMissing where its bound is above the limit.
class Bridge {
 public:
  /// Requires options within their stated limits. For `period`, see EpochClock.
  explicit Bridge(const BridgeOptions& options = {}, Duration period = {}) noexcept;

  template <class Take>
  void advance_to(Time now, Take&& take) {
    while (const std::optional<Fix> lost = lose_epoch(now - latency_)) take(*lost);
  }

  /// Takes each epoch that the receiver reports, with a position or without.
  template <class Take>
  Receipt push(const Fix& fix, Time received, Take&& take) {
    while (const std::optional<Fix> lost = lose_epoch(fix.time)) take(*lost);
    return receive(fix, received);
  }

  void push(const Imu& imu, Time received) noexcept;
  void push(const Odometry& odometry, Time received) noexcept;
  void push(const ScanStep& scan, Time received) noexcept;

  /// Forgets what was learnt of the IMU, whose readings have changed their meaning.
  void forget_imu() noexcept { predictor_.forget_imu(); }

  /// Forgets all but the options and the period.
  void restart() noexcept;

  /// advance_to() gives nothing until `now` is past this. Empty if it will give nothing at all.
  [[nodiscard]] std::optional<Time> next_due() const noexcept;

  [[nodiscard]] const BridgeOptions& options() const noexcept { return options_; }
  [[nodiscard]] const EpochClock& clock() const noexcept { return clock_; }
  [[nodiscard]] const Plane& plane() const noexcept { return plane_; }
  [[nodiscard]] const Predictor& predictor() const noexcept { return predictor_; }
  [[nodiscard]] const Gate& gate() const noexcept { return gate_; }
  [[nodiscard]] const Reception& reception() const noexcept { return reception_; }

  /// The first lost epoch of the outage that is going on, if any is.
  [[nodiscard]] std::optional<Time> outage_start() const noexcept { return outage_start_; }

 private:
  /// Moves a sensor's stamps onto the fixes' clock if they are seconds off it, as GPS time or the
  /// time since boot is. Dead reckoning learns what offset remains.
  class SensorClock {
   public:
    Time convert(Time stamp, Time expected) noexcept;

   private:
    Duration offset_{};
  };

  template <class Reading>
  void push_reading(Reading reading, Time received, SensorClock& clock) noexcept;
  std::optional<Fix> lose_epoch(Time silent_until) noexcept;
  Receipt receive(const Fix& fix, Time received) noexcept;
  void follow_latency(Duration latency) noexcept;
  [[nodiscard]] FixStep step_to(const Fix& fix, const Plane::Point& point,
                                bool continues) const noexcept;
  std::optional<Receipt::Return> end_outage(const FixStep& step) noexcept;
  void receive_measured(Receipt& receipt) noexcept;
  void receive_flagged(Receipt& receipt) noexcept;
  [[nodiscard]] bool can_estimate(Time time) const noexcept;
  [[nodiscard]] Prediction predict(Time time) const noexcept;
  [[nodiscard]] Fix estimate(Time time) const noexcept;

  BridgeOptions options_;
  Duration max_outage_;
  EpochClock clock_;
  Gate gate_;
  Plane plane_;
  Predictor predictor_;
  Reception reception_;
  SensorClock imu_clock_;
  SensorClock wheel_clock_;
  SensorClock scan_clock_;

  std::optional<Time> last_stamp_;
  std::optional<Time> outage_start_;
  std::optional<Fix> last_measured_;
  Time last_trusted_;
  float geoid_separation_m_ = kNaNf;
  Duration latency_{};  ///< From a stamp to its arrival, at the worst of late.
};

}  // namespace navmend::gnss
