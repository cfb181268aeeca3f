#include "node/clock.hpp"

#include <algorithm>

namespace navmend::node {

Time NodeClock::read() {
  if (is_simulated_) return now_;
  take_system(Time(std::chrono::system_clock::now().time_since_epoch()), Steady::now());
  return now_;
}

void NodeClock::take_system(Time system, Steady::time_point steady) {
  if (last_heard_ && (system - now_) - (steady - *last_heard_) > kMaxStepAhead) jumps_.add();
  last_heard_ = steady;
  set(system);
}

void NodeClock::take(Time simulated) {
  last_heard_ = Steady::now();
  set(simulated);
}

Time NodeClock::receive(Time stamp) {
  if (is_simulated_ && !last_heard_) now_ = std::max(now_, stamp);
  return now_;
}

void NodeClock::set(Time time) {
  if (time < now_ - kMaxStepBack) {
    jumps_.add();
    now_ = time;
  }
  now_ = std::max(now_, time);
}

void NodeClock::report(Duration max_silence, rosmsg::Diagnostic& status) const {
  if (is_simulated_ && !last_heard_) {
    status.say(Level::kWarn, "use_sim_time is set, but nothing has come on /clock");
  } else if (is_simulated_ && Steady::now() - *last_heard_ > max_silence) {
    status.say(Level::kWarn, "/clock is silent");
  }
  if (jumps_.is_recent()) status.say(Level::kWarn, "the clock jumped, so all starts anew");
  status.values.emplace_back("clock", is_simulated_ ? "simulated" : "system");
  status.values.emplace_back("clock_jumps", std::to_string(era()));
}

}  // namespace navmend::node
