#include "navmend/gnss/bridge.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "gnss/least_period.hpp"
#include "navmend/core/detail/fix_quality.hpp"

namespace navmend::gnss {
namespace {

// A stamp further back than this is a new run, as when a bag loops; a nearer one is out of turn.
constexpr Duration kClockJump = std::chrono::seconds(5);

constexpr float kHighestAltM = 1e5F;
constexpr float kHighestSpeedMps = 1e3F;

bool is_measured(const Fix& fix) noexcept {
  return fix.origin == Origin::kMeasured && fix.has_position();
}

bool is_receivers_estimate(const Fix& fix) noexcept {
  return fix.origin == Origin::kEstimated && fix.method == FixMethod::kReceiver &&
         fix.has_position();
}

}  // namespace

Bridge::Bridge(const BridgeOptions& options, Duration period) noexcept
    : options_(options),
      max_outage_(from_seconds(static_cast<double>(options.max_outage_s))),
      clock_(period),
      gate_(options.max_distrust_s),
      predictor_(options) {}

void Bridge::restart() noexcept {
  const BridgeOptions options = options_;
  new (this) Bridge(options, clock_.period());  // A temporary would not fit a chip's stack.
}

bool Bridge::can_estimate(Time time) const noexcept {
  return last_measured_ && time > last_measured_->time &&
         time - last_measured_->time <= max_outage_;
}

std::optional<Time> Bridge::next_due() const noexcept {
  if (clock_.period() == Duration{} || !can_estimate(clock_.next())) return std::nullopt;
  return clock_.next() + clock_.margin() + latency_;
}

std::optional<Fix> Bridge::lose_epoch(Time silent_until) noexcept {
  if (!last_measured_ || !clock_.is_lost_by(silent_until)) return std::nullopt;
  const Time time = clock_.next();
  if (!outage_start_) outage_start_ = time;
  if (!can_estimate(time)) return std::nullopt;
  clock_.skip();
  predictor_.advance(time);
  return estimate(time);
}

Prediction Bridge::predict(Time time) const noexcept {
  Prediction prediction = predictor_.predict(time);
  if (const float noise_m = reception_.new_noise_m();
      noise_m > 0 && !std::isfinite(last_measured_->speed_mps)) {
    prediction.bound_m +=
        noise_m * seconds(time - last_trusted_) / seconds(std::max(clock_.period(), kLeastPeriod));
  }
  prediction.bound_m =
      combined_m(prediction.bound_m * reception_.live_widening(), reception_.error_m()) +
      reception_.return_error_m() + gate_.pending_jump_m();
  return prediction;
}

Fix Bridge::estimate(Time time) const noexcept {
  Fix fix;
  fix.time = time;
  const Prediction best = predict(time);
  if (options_.declines(best.bound_m) || !best.offset_m.is_finite()) return fix;
  plane_.place(best, fix);
  fix.geoid_separation_m = geoid_separation_m_;
  fix.quality = kDeadReckoningQuality;
  fix.origin = Origin::kEstimated;
  fix.method = options_.method;
  return fix;
}

// Follows a rise at once and a fall slowly, so that a fix that is merely slow is waited for.
void Bridge::follow_latency(Duration latency) noexcept {
  const bool is_new = !last_stamp_ || latency > latency_ || latency_ - latency > kClockJump;
  latency_ = is_new ? latency : latency_ - (latency_ - latency) / 32;
}

Receipt Bridge::receive(const Fix& fix, Time received) noexcept {
  Receipt receipt;
  receipt.fix = fix;
  if (last_stamp_ && *last_stamp_ - fix.time > kClockJump) {
    restart();
    receipt.clock_reset = true;
  }
  if (!last_stamp_ || fix.time > *last_stamp_) {
    follow_latency(received - fix.time);
    clock_.observe(fix.time);
    predictor_.advance(fix.time);
    last_stamp_ = fix.time;
  } else if (!is_measured(fix)) {
    return receipt;
  }

  if (!is_measured(fix)) {
    receive_flagged(receipt);
  } else if (last_measured_ && fix.time - last_measured_->time < kLeastPeriod) {
    receipt.status = FixStatus::kOutOfTurn;
  } else if (std::abs(fix.lat_deg) > 90 || std::abs(fix.lon_deg) > 360) {
    receipt.status = FixStatus::kJump;
    receipt.fix.suspect = true;
  } else {
    receive_measured(receipt);
  }
  receipt.aid_faults = predictor_.aid_faults(receipt.replaced);
  return receipt;
}

void Bridge::receive_flagged(Receipt& receipt) noexcept {
  Fix& fix = receipt.fix;
  if (!last_measured_) return;
  if (!outage_start_) outage_start_ = fix.time;
  reception_.lose();
  if (!can_estimate(fix.time)) return;
  if (options_.keep_receiver_estimates && is_receivers_estimate(fix)) {
    fix.bound_m = plane_.bound_m(fix, predict(fix.time));
  } else {
    fix = estimate(fix.time);
    receipt.replaced = true;
  }
}

FixStep Bridge::step_to(const Fix& fix, const Plane::Point& point, bool continues) const noexcept {
  const Duration since = fix.time - last_trusted_;
  const auto alt_m = static_cast<float>(fix.alt_m);
  FixStep step;
  step.time = fix.time;
  step.dt_s = continues ? seconds(since) : 0;
  step.move_m = plane_.offset_m(point);
  if (fix.speed_mps < kHighestSpeedMps) step.doppler_mps = plane_.velocity_mps(fix);
  if (std::abs(alt_m) < kHighestAltM) step.alt_m = alt_m;
  step.after_gap = clock_.period() > Duration{} && since > clock_.period() + clock_.margin();
  return step;
}

std::optional<Receipt::Return> Bridge::end_outage(const FixStep& step) noexcept {
  const std::optional<Time> start = std::exchange(outage_start_, std::nullopt);
  // A fix that was given up on, and comes after all, ends no outage.
  if (!start || step.time - *start <= clock_.period() / 4) return std::nullopt;
  if (step.starts_track()) return Receipt::Return{*start};
  const Prediction last = predict(step.time);
  return Receipt::Return{*start, (step.move_m - last.offset_m).norm(), last.bound_m};
}

void Bridge::receive_measured(Receipt& receipt) noexcept {
  Fix& fix = receipt.fix;
  // After an outage too long to bridge, the robot may be anywhere.
  const Duration longest = std::max(max_outage_, clock_.period() + clock_.margin());
  const bool continues = last_measured_ && fix.time - last_measured_->time <= longest;
  if (!continues) plane_ = Plane({fix.lat_deg, fix.lon_deg});
  const Plane::Point point = plane_.locate(fix);
  FixStep step = step_to(fix, point, continues);
  receipt.ends_outage = end_outage(step);

  const bool repeats =
      continues && fix.lat_deg == last_measured_->lat_deg && fix.lon_deg == last_measured_->lon_deg;
  const bool is_gated = options_.method != FixMethod::kPca;  // The paper takes every fix.
  receipt.status = is_gated ? gate_.classify(step, repeats) : FixStatus::kTrusted;
  fix.suspect = is_suspect(receipt.status);
  if (const std::optional<Receipt::Return>& ended = receipt.ends_outage) {
    const bool has_missed = !fix.suspect && ended->error_m > ended->bound_m;
    reception_.regain(seconds(fix.time - ended->start), has_missed ? ended->error_m : 0);
  }
  receipt.changes_error = reception_.add(fix, step.dt_s, gate_.last_miss()) && !step.starts_track();
  last_measured_ = fix;
  if (fix.suspect) return;

  step.jumped = receipt.status == FixStatus::kRestart;
  // The papers' methods take every step as it is.
  step.changes_error = options_.method == FixMethod::kAuto &&
                       (receipt.changes_error || reception_.has_just_worsened());
  // Many loggers write 0 for a speed that they do not know.
  receipt.lacks_speed = fix.speed_mps == 0 && predictor_.keeps_moving(step);
  if (receipt.lacks_speed) step.doppler_mps = kNoVec2;
  predictor_.add(step);
  plane_.move_base(point);
  last_trusted_ = fix.time;
  if (std::isfinite(fix.geoid_separation_m)) geoid_separation_m_ = fix.geoid_separation_m;
}

Time Bridge::SensorClock::convert(Time stamp, Time expected) noexcept {
  constexpr Duration kOtherClock = std::chrono::seconds(2);
  if (std::chrono::abs(stamp - expected) < kOtherClock) {
    offset_ = {};
  } else if (std::chrono::abs(stamp + offset_ - expected) > kOtherClock) {
    offset_ = expected - stamp;
  }
  return stamp + offset_;
}

template <class Reading>
void Bridge::push_reading(Reading reading, Time received, SensorClock& clock) noexcept {
  if (!last_measured_ || options_.method != FixMethod::kAuto) return;
  reading.time = clock.convert(reading.time, received - latency_);
  predictor_.push(reading, clock_.next() - clock_.period() / 8);
}

void Bridge::push(const Imu& imu, Time received) noexcept {
  push_reading(imu, received, imu_clock_);
}

void Bridge::push(const Odometry& odometry, Time received) noexcept {
  push_reading(odometry, received, wheel_clock_);
}

void Bridge::push(const ScanStep& scan, Time received) noexcept {
  push_reading(scan, received, scan_clock_);
}

}  // namespace navmend::gnss
