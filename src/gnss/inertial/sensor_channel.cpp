#include "navmend/gnss/detail/inertial/sensor_channel.hpp"

#include <algorithm>

#include "navmend/gnss/detail/inertial/vec3.hpp"

namespace navmend::gnss {
namespace {

constexpr Duration kLeastFrozen = std::chrono::milliseconds(500);
constexpr int kLeastRepeats = 8;
constexpr int kRepeatFactor = 3;  // Over the longest run so far.
constexpr int kLeastChanges = 20;
constexpr int kMostCounted = 1 << 24;

}  // namespace

template <class Value>
void SensorChannel<Value>::add(Value value, Time time, bool may_repeat) noexcept {
  if (!last_time_ || !(value == last_)) {
    most_repeats_ = std::clamp(repeats_, most_repeats_, 2 * most_repeats_ + kLeastRepeats);
    changes_ = std::min(changes_ + 1, kLeastChanges);
    last_ = value;
    changed_ = time;
    repeats_ = 0;
    is_frozen_ = false;
  } else if (!may_repeat && repeats_ < kMostCounted) {
    ++repeats_;
    is_frozen_ = is_frozen_ || (changes_ == kLeastChanges && time - changed_ >= kLeastFrozen &&
                                repeats_ > kRepeatFactor * most_repeats_ + kLeastRepeats);
  }
  mean_ = count_++ == 0 ? value : mean_ + value;
  last_time_ = time;
}

template <class Value>
bool SensorChannel<Value>::is_fresh(Time time) const noexcept {
  return last_time_ && time - *last_time_ < kFresh;
}

template <class Value>
AidFault SensorChannel<Value>::fault(Time time) const noexcept {
  if (last_time_ && !is_fresh(time)) return AidFault::kSilent;
  return is_frozen_ ? AidFault::kFrozen : AidFault::kNone;
}

template <class Value>
void SensorChannel<Value>::expect_change() noexcept {
  if (changes_ == 1 && repeats_ > kRepeatFactor * kLeastRepeats) is_frozen_ = true;
}

template <class Value>
std::optional<Value> SensorChannel<Value>::close(Time time) noexcept {
  if (count_ > 1) mean_ = mean_ * (1 / static_cast<float>(count_));
  count_ = 0;
  return is_fresh(time) ? std::optional(mean_) : std::nullopt;
}

template class SensorChannel<float>;
template class SensorChannel<Vec3>;

}  // namespace navmend::gnss
