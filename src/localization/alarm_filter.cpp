#include "localization/alarm_filter.hpp"

namespace navmend::localization {
namespace {

constexpr Duration kBefore = std::chrono::milliseconds(500);  // An alarm may come a pose late.
constexpr Duration kAfter = std::chrono::seconds(1);
constexpr Duration kLongestHold = std::chrono::seconds(5);

}  // namespace

void AlarmFilter::add(const Alarm& alarm) {
  entries_[alarm.number].latest = alarm;
  work_off(/*at_end=*/false);
}

void AlarmFilter::add(const Evidence& evidence) {
  if (!evidence_.empty() && evidence.time < evidence_.back().time) evidence_.clear();
  evidence_.push_back(evidence);
  while (evidence.time - evidence_.front().time > 2 * kLongestHold) evidence_.pop_front();
  work_off(/*at_end=*/false);
}

void AlarmFilter::advance_to(Time now) {
  now_ = now;
  work_off(/*at_end=*/false);
}

void AlarmFilter::finish() { work_off(/*at_end=*/true); }

AlarmFilter::State AlarmFilter::judge(const Alarm& alarm, bool must_decide) const {
  const bool is_motion = alarm.kind != AlarmKind::kInvalid && alarm.kind != AlarmKind::kSilent;
  if (!is_motion || evidence_.empty() || alarm.time - evidence_.back().time > kLongestHold) {
    return State::kPassed;
  }
  bool is_told = false;
  bool is_confirmed = true;
  for (const Evidence& evidence : evidence_) {
    if (evidence.time < alarm.time - kBefore) continue;
    if (evidence.is_lost) return State::kDropped;
    is_told = is_told || evidence.time >= alarm.time;
    is_confirmed = is_confirmed && evidence.error_m <= kConfirmedM;
  }
  const Evidence& last = evidence_.back();
  if (!must_decide && (last.time < alarm.time + kAfter || last.is_suspect)) return State::kHeld;
  return is_told && is_confirmed ? State::kDropped : State::kPassed;
}

void AlarmFilter::work_off(bool at_end) {
  for (auto it = entries_.begin(); it != entries_.end();) {
    Entry& entry = it->second;
    const Alarm& alarm = entry.latest;
    if (entry.state == State::kHeld) {
      entry.state = judge(alarm, at_end || std::chrono::abs(now_ - alarm.time) > kLongestHold);
      if (entry.state == State::kDropped) ++dropped_;
      if (entry.state == State::kPassed) entry.passed = raise(alarm);
    }
    if (entry.state == State::kHeld || !alarm.is_settled) {
      ++it;
      continue;
    }
    if (entry.state == State::kPassed) {
      Alarm settled = alarm;
      settled.number = entry.passed.number;
      settle(settled);
    }
    it = entries_.erase(it);
  }
}

Alarm AlarmFilter::raise(Alarm alarm) {
  alarm.number = ++raised_;
  alarm.is_settled = false;
  alarm.end.reset();
  listener_(alarm);
  return alarm;
}

void AlarmFilter::settle(Alarm alarm) {
  alarm.is_settled = true;
  ++counts_[static_cast<int>(alarm.kind)];
  listener_(alarm);
}

}  // namespace navmend::localization
