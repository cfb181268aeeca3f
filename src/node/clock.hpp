#pragma once

#include <optional>

#include "navmend/core/time.hpp"
#include "node/gauges.hpp"

namespace navmend::node {

/// The node's time, which stands in for a recorder's: this computer's, or that of /clock. Within
/// an era it never goes back.
class NodeClock {
 public:
  explicit NodeClock(bool is_simulated) : is_simulated_(is_simulated) {}

  /// Reads this computer's clock, unless the time is simulated.
  Time read();

  /// Takes a reading of this computer's clock, with one of the steady clock made beside it.
  void take_system(Time system, Steady::time_point steady);

  /// Takes a message of /clock.
  void take(Time simulated);

  /// The time of receipt for a message with this stamp. Stamps stand in until /clock comes.
  Time receive(Time stamp);

  [[nodiscard]] Time now() const { return now_; }

  /// How often it has jumped.
  [[nodiscard]] std::size_t era() const { return jumps_.total(); }

  void report(Duration max_silence, rosmsg::Diagnostic& status) const;

 private:
  /// After a smaller step back, as a time server makes, the clock waits. A looping bag is longer.
  static constexpr Duration kMaxStepBack = std::chrono::milliseconds(500);

  /// A computer without a battery clock leaps ahead once it finds a time server. That is no outage.
  static constexpr Duration kMaxStepAhead = std::chrono::seconds(5);

  void set(Time time);

  bool is_simulated_;
  Time now_;
  std::optional<Steady::time_point> last_heard_;  ///< When either clock was last taken.
  EventCount jumps_;
};

}  // namespace navmend::node
