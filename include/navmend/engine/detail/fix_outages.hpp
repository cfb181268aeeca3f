#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/core/fix.hpp"
#include "navmend/gnss/detail/aid_fault.hpp"
#include "navmend/gnss/detail/gate.hpp"
#include "navmend/gnss/detail/horizons.hpp"

namespace navmend::gnss {
struct Receipt;
}

namespace navmend::engine {

/// A stretch without measured fixes, after the first one.
struct Outage {
  Time start;             ///< The first lost epoch.
  double duration_s = 0;  ///< To the next measured fix, or to the end of the log.
  bool ended = true;      ///< Fixes returned.
  std::size_t estimated = 0;
  std::size_t declined = 0;
  std::size_t by_receiver = 0;
  FixMethod method = FixMethod::kNone;
  float bound_m = kNaNf;         ///< The widest among its estimates.
  float return_error_m = kNaNf;  ///< From the causal prediction to the fix that ended it.
  float return_bound_m = kNaNf;  ///< Of that prediction.
};

/// Suspect fixes in a row.
struct SuspectRun {
  Time start;
  double duration_s = 0;
  std::size_t count = 0;
  std::string_view cause;  ///< Of the first: "stale", "jump" or "stamp".
};

/// A stretch in which an aid was dropped, or suspect during an outage.
struct AidFaultRun {
  Time start;
  double duration_s = 0;
  Aid aid = Aid::kGyro;
  gnss::AidFault fault = gnss::AidFault::kNone;  ///< The most serious.
};

/// How the live trial outages ended with some aids.
struct AidGain {
  static constexpr float kTrialS = gnss::kHorizonsS[gnss::TrialErrors::kHorizon];

  std::vector<Aid> aids;
  std::size_t trials = 0;
  float error_m = kNaNf;  ///< The mean.
  float unaided_error_m = kNaNf;
};

/// The stream of each Aid. Empty for one that is absent, or comes within the fixes' stream.
using AidStreams = std::array<std::string, kFixAids.size()>;

/// What became of a receiver's epochs. A list that would pass kMaxListed keeps its longest entries.
struct FixSummary {
  static constexpr std::size_t kMaxListed = 10'000;

  Time first;  ///< The stream's first stamp.
  Time last;
  double period_s = 0;
  std::size_t measured = 0;
  std::size_t suspect = 0;
  std::size_t estimated = 0;
  std::size_t declined = 0;
  float max_error_m = kNaNf;       ///< The limit that declined them.
  float declined_bound_m = kNaNf;  ///< Offline, the widest bound among those declined.
  std::size_t by_receiver = 0;     ///< Its own estimates, passed on.
  std::size_t outage_count = 0;
  double outage_s = 0;
  std::vector<Outage> outages;  ///< In order of time, as are the other lists.
  std::vector<SuspectRun> suspects;
  std::vector<AidFaultRun> aid_faults;
  std::vector<AidGain> aid_gains;
  AidStreams aid_streams;
  bool gyro_in_degrees = false;
  bool accelerometer_in_g = false;
};

/// Sums up a bridged stream, in bounded memory.
class FixLedger {
 public:
  /// Takes each epoch as it goes out. One that the receiver left out counts as `replaced`.
  void add(const gnss::Receipt& receipt);

  /// `open_since` is the start of an outage that lasts until `now`.
  [[nodiscard]] FixSummary summary(std::optional<Time> open_since, Time now) const;

 private:
  void add_measured(const gnss::Receipt& receipt);
  void add_aid_faults(const gnss::Receipt& receipt);
  void end_outage(Time start, Time end);

  FixSummary summary_;
  Outage outage_;  ///< The counts since the last measured fix.
  std::array<AidFaultRun, kFixAids.size()> open_faults_;
  bool started_ = false;
  bool in_suspects_ = false;
};

}  // namespace navmend::engine
