#pragma once

#include <functional>
#include <memory>

#include "navmend/data/sample.hpp"
#include "navmend/gnss/bridge.hpp"

namespace navmend::gnss {

/// What dead reckoning adds to an epoch.
struct InertialEpoch {
  Preintegration interval;  ///< Since the epoch before.
  Reckoning reckoning;      ///< From the last trusted fix on, which may be this one.
  Vec2 east;                ///< In the reckoning's axes.
};

/// Where the odometries put an epoch, from the fixes before it.
struct PathEpoch {
  PathEstimates estimates;
  Time from;  ///< The trusted fix that they count from.
  Vec2 east;  ///< In their axes.
};

/// An epoch as the causal bridge gave it out.
struct FixEpoch {
  Receipt receipt;     ///< A fix whose stamp strays stands at its time of arrival here.
  Sample sample;       ///< As read, or only a log time if the receiver left the epoch out.
  Time trusted_since;  ///< With FixStatus::kRestart: the first fix after the jump.
  float widening = 1;  ///< See Reception, as for the next two.
  float receiver_error_m = 0;
  float error_rise_m = 0;
  float miss_m = 0;  ///< See Gate::Miss.
  Duration period{};
  std::shared_ptr<const InertialEpoch> inertial;  ///< Null without sensors.
  std::shared_ptr<const PathEpoch> paths;         ///< Null without an estimate.

  [[nodiscard]] bool was_silent() const { return sample.stream == nullptr; }
  [[nodiscard]] Time time() const { return receipt.fix.time; }
  [[nodiscard]] bool is_trusted() const { return gnss::is_trusted(receipt.status); }
  [[nodiscard]] bool is_measured() const { return receipt.status != FixStatus::kNotMeasured; }
};

using TakeEpoch = std::function<void(FixEpoch&&)>;

}  // namespace navmend::gnss
