#pragma once

#include <functional>
#include <memory>
#include <string>

#include "navmend/data/sample.hpp"
#include "navmend/engine/fix_outages.hpp"
#include "navmend/gnss/bridge.hpp"
#include "navmend/gnss/stamp_watch.hpp"

namespace navmend::engine {

/// What the sensors add to an epoch.
struct Felt {
  gnss::Leg leg;              ///< Since the epoch before.
  gnss::Reckoning reckoning;  ///< From the last trusted fix on, which may be this one.
  gnss::Vec2 east;            ///< In the reckoning's axes.
};

/// An epoch as the causal bridge gave it out.
struct FixEpoch {
  gnss::Receipt receipt;  ///< A fix whose stamp strays stands at its time of arrival here.
  Sample sample;          ///< As read, or only a log time if the receiver left the epoch out.
  Time trusted_since;     ///< With Verdict::kRestart: the first fix after the jump.
  float widening = 1;     ///< See gnss::Reception, as for the next two.
  float receiver_error_m = 0;
  float error_rise_m = 0;
  float miss_m = 0;  ///< See gnss::Gate::Miss.
  Duration period{};
  std::shared_ptr<const Felt> felt;  ///< Null without sensors.

  [[nodiscard]] bool was_silent() const { return sample.stream == nullptr; }
  [[nodiscard]] Time time() const { return receipt.fix.time; }
  [[nodiscard]] bool is_trusted() const { return gnss::is_trusted(receipt.verdict); }
  [[nodiscard]] bool is_measured() const { return receipt.verdict != gnss::Verdict::kNotMeasured; }
};

/// Drives a bridge with one pass over a log: a receiver's stream, and the sensors that aid it.
class FixFeed {
 public:
  using Take = std::function<void(FixEpoch&&)>;

  FixFeed(std::string stream, const gnss::BridgeOptions& options, Duration period, Take take);

  void push(const Sample& sample);
  void advance_to(Time log_time);

  [[nodiscard]] const gnss::Bridge& bridge() const { return bridge_; }

  [[nodiscard]] const AidStreams& aid_streams() const { return aid_streams_; }

  /// The present, on the clock of the fixes' stamps.
  [[nodiscard]] Time now() const { return now_ - latency_; }

 private:
  void give(const gnss::Receipt& receipt, Sample sample);
  void take_lost(const Fix& fix);
  void push_fix(const Fix& fix, const Sample& sample);
  void note_aid(Aid aid, const Sample& sample);
  void push_imu(Imu imu, const Sample& sample);

  std::string stream_;
  gnss::BridgeOptions options_;
  gnss::Bridge bridge_;
  gnss::StampWatch stamps_;
  Take take_;
  Time now_;
  Duration latency_{};  ///< Of the last fix.
  AidStreams aid_streams_;
};

}  // namespace navmend::engine
