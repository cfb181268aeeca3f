#pragma once

#include <string>

#include "navmend/engine/detail/fix_outages.hpp"
#include "navmend/gnss/detail/driver.hpp"
#include "navmend/gnss/detail/offline/epoch.hpp"

namespace navmend::engine {

/// Feeds a bridge one pass over a log: a receiver's stream, and the sensors that aid it.
class FixFeed {
 public:
  FixFeed(std::string stream, const gnss::BridgeOptions& options, Duration period,
          gnss::TakeEpoch take);

  void push(const Sample& sample);
  void advance_to(Time log_time);

  [[nodiscard]] const gnss::Bridge& bridge() const { return driver_.bridge(); }

  [[nodiscard]] const AidStreams& aid_streams() const { return aid_streams_; }

  /// The present, on the clock of the fixes' stamps.
  [[nodiscard]] Time now() const { return now_ - latency_; }

 private:
  void give(const gnss::Receipt& receipt, Sample sample);
  void give_lost(const gnss::Receipt& receipt);
  void push_fix(const Fix& fix, const Sample& sample);
  void note_aid(Aid aid, const Sample& sample);
  void push_imu(Imu imu, const Sample& sample);

  std::string stream_;
  gnss::Driver driver_;
  gnss::TakeEpoch take_;
  Time now_;
  Duration latency_{};  ///< Of the last fix.
  AidStreams aid_streams_;
};

}  // namespace navmend::engine
