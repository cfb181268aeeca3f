#pragma once

#include <string>

#include "engine/imu_units.hpp"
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

  /// Sets what a summary says of the aids, but for their faults.
  void describe_aids(FixSummary& summary) const;

  /// The present, on the clock of the fixes' stamps.
  [[nodiscard]] Time now() const { return now_ - latency_; }

 private:
  void give(const gnss::Receipt& receipt, Sample sample);
  void give_lost(const gnss::Receipt& receipt);
  void push_fix(const Fix& fix, const Sample& sample);
  void note_aid(Aid aid, const Sample& sample);
  void push_match(const ScanMatch& match, const Sample& sample);
  [[nodiscard]] std::shared_ptr<const gnss::PathEpoch> paths() const;
  void push_imu(Imu imu, const Sample& sample);

  std::string stream_;
  gnss::Driver driver_;
  gnss::TakeEpoch take_;
  Time now_;
  Duration latency_{};  ///< Of the last fix.
  AidStreams aid_streams_;
  ImuUnits units_;
  Time last_trusted_;
};

}  // namespace navmend::engine
