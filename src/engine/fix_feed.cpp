#include "engine/fix_feed.hpp"

namespace navmend::engine {

FixFeed::FixFeed(std::string stream, const gnss::BridgeOptions& options, Duration period,
                 gnss::TakeEpoch take)
    : stream_(std::move(stream)), driver_(options, period), take_(std::move(take)) {}

void FixFeed::give(const gnss::Receipt& receipt, Sample sample) {
  const gnss::Predictor& predictor = bridge().predictor();
  std::shared_ptr<const gnss::InertialEpoch> inertial;
  if (predictor.interval().sensors != 0 && receipt.status != gnss::FixStatus::kOutOfTurn) {
    inertial = std::make_shared<gnss::InertialEpoch>(
        gnss::InertialEpoch{predictor.interval(), predictor.reckoning(), bridge().plane().east()});
  }
  take_({receipt, std::move(sample), bridge().gate().trusted_since(),
         bridge().reception().widening(), bridge().reception().error_m(),
         bridge().reception().error_rise_m(), bridge().gate().last_miss().size_m,
         bridge().clock().period(), std::move(inertial)});
}

void FixFeed::give_lost(const gnss::Receipt& receipt) {
  Sample sample;
  sample.log_time = receipt.fix.time + latency_;
  give(receipt, std::move(sample));
}

void FixFeed::advance_to(Time log_time) {
  now_ = log_time;
  driver_.advance_to(log_time, [this](const gnss::Receipt& lost) { give_lost(lost); });
}

void FixFeed::push(const Sample& sample) {
  if (const Fix* fix = sample.get<Fix>(); fix != nullptr && sample.stream->name == stream_) {
    push_fix(*fix, sample);
  } else if (const Imu* imu = sample.get<Imu>()) {
    push_imu(*imu, sample);
  } else if (const auto* odometry = sample.get<Odometry>()) {
    note_aid(Aid::kWheels, sample);
    driver_.push_aid(*odometry, sample.log_time);
  }
}

void FixFeed::push_fix(const Fix& fix, const Sample& sample) {
  now_ = sample.log_time;
  if (!driver_.admit(fix.time, sample.log_time))
    return give(gnss::stray_receipt(fix, now()), sample);
  latency_ = sample.log_time - fix.time;
  give(driver_.push(fix, sample.log_time, [this](const gnss::Receipt& lost) { give_lost(lost); }),
       sample);
}

void FixFeed::push_imu(Imu imu, const Sample& sample) {
  auto& [x_radps, y_radps, z_radps] = imu.gyro_radps;
  if (std::isnan(x_radps) && std::isnan(y_radps) && std::isfinite(z_radps))
    x_radps = y_radps = 0;  // A yaw gyro.
  if (std::isfinite(z_radps)) note_aid(Aid::kGyro, sample);
  if (std::isfinite(imu.accel_mps2[2])) note_aid(Aid::kAccelerometer, sample);
  if (std::isfinite(imu.mag_ut[0])) note_aid(Aid::kCompass, sample);
  driver_.push_aid(imu, sample.log_time);
}

void FixFeed::note_aid(Aid aid, const Sample& sample) {
  std::string& name = aid_streams_[static_cast<std::size_t>(aid)];
  if (name != sample.stream->name) name = sample.stream->name;
}

}  // namespace navmend::engine
