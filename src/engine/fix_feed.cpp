#include "engine/fix_feed.hpp"

#include <algorithm>
#include <iterator>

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
         bridge().clock().period(), std::move(inertial), paths()});
  if (gnss::is_trusted(receipt.status)) last_trusted_ = receipt.fix.time;
}

std::shared_ptr<const gnss::PathEpoch> FixFeed::paths() const {
  const gnss::PathAids& aids = bridge().predictor().paths();
  gnss::PathEpoch epoch{{}, last_trusted_, bridge().plane().east()};
  bool has_any = false;
  for (std::size_t i = 0; i < gnss::kPathAids.size(); ++i) {
    // Without distances, a path is no better than the smoother's own.
    if (gnss::kPathAids[i] == Aid::kGyro && !aids.has_wheels()) continue;
    if (aids.fits()[i].filter().misfit_mps() > 0) continue;
    epoch.estimates[i] = aids.fits()[i].estimate();
    has_any = has_any || epoch.estimates[i].exists();
  }
  return has_any ? std::make_shared<gnss::PathEpoch>(epoch) : nullptr;
}

void FixFeed::describe_aids(FixSummary& summary) const {
  summary.aid_streams = aid_streams_;
  summary.gyro_in_degrees = units_.is_in_degrees();
  summary.accelerometer_in_g = units_.is_in_g();
  const gnss::Predictor& predictor = bridge().predictor();
  const auto add = [&](std::vector<Aid> aids, const gnss::TrialErrors& errors) {
    const gnss::TrialErrors& unaided = predictor.unaided_errors();
    if (errors.count == 0 || unaided.count == 0) return;
    AidGain gain = {std::move(aids), errors.count, errors.mean_m, unaided.mean_m};
    const auto same = std::find_if(summary.aid_gains.begin(), summary.aid_gains.end(),
                                   [&](const AidGain& known) { return known.aids == gain.aids; });
    if (same == summary.aid_gains.end()) {
      summary.aid_gains.push_back(std::move(gain));
    } else if (gain.error_m < same->error_m) {  // The better way to use them gets the weight.
      *same = std::move(gain);
    }
  };
  for (std::size_t i = 0; i < gnss::kPathAids.size(); ++i) {
    std::vector<Aid> aids = {gnss::kPathAids[i]};
    if (aids[0] == Aid::kGyro && predictor.paths().has_wheels()) aids = {Aid::kWheels, Aid::kGyro};
    add(std::move(aids), predictor.paths().fits()[i].errors());
  }
  std::vector<Aid> inertial;
  std::copy_if(kFixAids.begin(), kFixAids.end(), std::back_inserter(inertial),
               [&](Aid aid) { return (predictor.tried_sensors() & gnss::bit_of(aid)) != 0; });
  add(std::move(inertial), predictor.aided_errors());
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
  } else if (const auto* match = sample.get<ScanMatch>()) {
    push_match(*match, sample);
  }
}

void FixFeed::push_match(const ScanMatch& match, const Sample& sample) {
  note_aid(Aid::kScanner, sample);
  const gnss::Displacement moved = {
      {static_cast<float>(match.step.x_m), static_cast<float>(match.step.y_m)},
      static_cast<float>(match.step.yaw_rad),
      static_cast<float>(match.covariance[0] + match.covariance[4]),
      static_cast<float>(match.covariance[8])};
  driver_.push_aid(gnss::ScanStep{moved, match.time}, sample.log_time);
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
  if (units_.convert(imu)) driver_.forget_imu();
  driver_.push_aid(imu, sample.log_time);
}

void FixFeed::note_aid(Aid aid, const Sample& sample) {
  std::string& name = aid_streams_[static_cast<std::size_t>(aid)];
  const Stream& stream = sample.stream->made_from ? *sample.stream->made_from : *sample.stream;
  if (name != stream.name) name = stream.name;
}

}  // namespace navmend::engine
