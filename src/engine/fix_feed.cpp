#include "engine/fix_feed.hpp"

namespace navmend::engine {

FixFeed::FixFeed(std::string stream, const gnss::BridgeOptions& options, Duration period, Take take)
    : stream_(std::move(stream)),
      options_(options),
      bridge_(options, period),
      take_(std::move(take)) {}

void FixFeed::give(const gnss::Receipt& receipt, Sample sample) {
  const gnss::Predictor& predictor = bridge_.predictor();
  std::shared_ptr<const Felt> felt;
  if (predictor.leg().sensors != 0 && receipt.verdict != gnss::Verdict::kOutOfTurn) {
    felt = std::make_shared<Felt>(
        Felt{predictor.leg(), predictor.reckoning(), bridge_.plane().east()});
  }
  take_({receipt, std::move(sample), bridge_.gate().trusted_since(), bridge_.reception().widening(),
         bridge_.reception().error_m(), bridge_.reception().error_rise_m(),
         bridge_.gate().last_miss().size_m, bridge_.clock().period(), std::move(felt)});
}

void FixFeed::take_lost(const Fix& fix) {
  gnss::Receipt receipt;
  receipt.fix = fix;
  receipt.replaced = true;
  receipt.aid_faults = bridge_.predictor().aid_faults(true);
  Sample sample;
  sample.log_time = fix.time + latency_;
  give(receipt, std::move(sample));
}

void FixFeed::advance_to(Time log_time) {
  now_ = log_time;
  bridge_.advance_to(log_time, [this](const Fix& lost) { take_lost(lost); });
}

void FixFeed::push(const Sample& sample) {
  if (const Fix* fix = sample.get<Fix>(); fix != nullptr && sample.stream->name == stream_) {
    push_fix(*fix, sample);
  } else if (const Imu* imu = sample.get<Imu>()) {
    push_imu(*imu, sample);
  } else if (const auto* odometry = sample.get<Odometry>()) {
    note_aid(Aid::kWheels, sample);
    bridge_.push(*odometry, sample.log_time);
  }
}

void FixFeed::push_fix(const Fix& fix, const Sample& sample) {
  now_ = sample.log_time;
  const gnss::StampWatch::Verdict verdict = stamps_.judge(fix.time, sample.log_time);
  if (verdict == gnss::StampWatch::Verdict::kStray)
    return give(gnss::stray_receipt(fix, now()), sample);
  const bool is_new_clock = verdict == gnss::StampWatch::Verdict::kNewClock;
  if (is_new_clock) bridge_ = gnss::Bridge(options_, bridge_.clock().period());
  latency_ = sample.log_time - fix.time;
  gnss::Receipt receipt =
      bridge_.push(fix, sample.log_time, [this](const Fix& lost) { take_lost(lost); });
  receipt.clock_reset = receipt.clock_reset || is_new_clock;
  give(receipt, sample);
}

void FixFeed::push_imu(Imu imu, const Sample& sample) {
  auto& [x_radps, y_radps, z_radps] = imu.gyro_radps;
  if (std::isnan(x_radps) && std::isnan(y_radps) && std::isfinite(z_radps))
    x_radps = y_radps = 0;  // A yaw gyro.
  if (std::isfinite(z_radps)) note_aid(Aid::kGyro, sample);
  if (std::isfinite(imu.accel_mps2[2])) note_aid(Aid::kAccelerometer, sample);
  if (std::isfinite(imu.mag_ut[0])) note_aid(Aid::kCompass, sample);
  bridge_.push(imu, sample.log_time);
}

void FixFeed::note_aid(Aid aid, const Sample& sample) {
  std::string& name = aid_streams_[static_cast<std::size_t>(aid)];
  if (name != sample.stream->name) name = sample.stream->name;
}

}  // namespace navmend::engine
