#include "node/scan_channel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "navmend/lidar/filler.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::node {
namespace {

/// A sample with the header of another.
Sample in_place_of(const Sample& sample, Scan scan) {
  return {sample.stream, sample.log_time, std::move(scan), sample.frame, {},
          nullptr,       sample.envelope};
}

}  // namespace

ScanChannel::ScanChannel(Transport& transport, const Topic& topic)
    : Channel(topic),
      saved_(this->topic().options.repair.scan.blind),
      masked_(transport, topic, Role::kMasked),
      bound_(transport, topic, Role::kBound),
      filled_(transport, topic, Role::kFilled) {
  ScanChannel::start();
}

void ScanChannel::take_at_once(const Sample& sample, Steady::time_point received) {
  const Scan& scan = *sample.get<Scan>();
  const BeamMask blind = mask_of(saved_.value_or(Sectors()), scan.fan());
  masked_.send(in_place_of(sample, lidar::with_blind_beams(scan, blind)));
  masked_latencies_.add(Steady::now() - received);
}

void ScanChannel::start() {
  const lidar::BlindOptions& finding = topic().options.repair.finding;
  guard_.emplace(saved_.value_or(Sectors()), finding.max_body_m);
  if (!saved_) proposer_.emplace(finding);
  engine_ = make_engine([this](Sample&& made) {
    if (made.stream->role == Role::kFilled) publish_filled(made);
  });
  const std::lock_guard lock(mutex_);
  proposal_ = {};
}

void ScanChannel::push(Sample&& sample, Steady::time_point received) {
  if (const Scan* scan = sample.get<Scan>()) guard_->add(*scan);
  received_ = received;  // A causal filler holds no scan back.
  engine_->push(std::move(sample));
}

void ScanChannel::publish_filled(const Sample& filled) {
  // The bounds go first, so that a subscriber never holds estimates without them.
  const Scan& scan = *filled.get<Scan>();
  bound_.send(in_place_of(filled, io::bounds_as_scan(scan)));
  filled_.send(filled);
  const Steady::duration delay = Steady::now() - received_;

  // Where nothing is masked, the filled scan is the measured one, placed.
  const auto proposal = proposer_ ? proposer_->add(scan) : std::nullopt;
  const std::vector<float>& bounds_m = scan.bounds_m;

  const std::lock_guard lock(mutex_);
  filled_latencies_.add(delay);
  blind_beams_ = bounds_m.size() - std::count(bounds_m.begin(), bounds_m.end(), 0.0F);
  estimated_beams_ = std::count_if(bounds_m.begin(), bounds_m.end(), [](float m) { return m > 0; });
  fan_ = scan.fan();
  seeing_ = guard_->seeing();
  if (proposal) proposal_ = *proposal;
}

void ScanChannel::report(Time /*now*/, io::Diagnostic& status) const {
  const std::lock_guard lock(mutex_);
  report_sectors(status);
  const auto& model = topic().options.repair.scan.fill.model;
  if (model && fan_.count > 0 && !model->serves(fan_)) {
    status.say(Level::kError, "the model was trained for another scanner");
  }
  status.values.emplace_back("blind_beams", std::to_string(blind_beams_));
  status.values.emplace_back("estimated_beams", std::to_string(estimated_beams_));
  masked_latencies_.report("masked", status);
  filled_latencies_.report("filled", status);
}

void ScanChannel::report_sectors(io::Diagnostic& status) const {
  status.values.emplace_back("blind", to_string(saved_.value_or(Sectors())));
  if (saved_) {
    status.values.emplace_back("seeing", to_string(seeing_));
    if (seeing_.empty()) return;
    return status.say(Level::kWarn,
                      fmt::format("the saved sector {} sees the scene, so real obstacles are being "
                                  "masked: run navmend check on a new bag",
                                  to_string(seeing_)));
  }
  status.values.emplace_back("proposed", to_string(proposal_.blind));
  status.values.emplace_back("doubtful", to_string(proposal_.doubtful));
  if (proposal_.blind.empty()) {
    status.say(Level::kOk, "no sectors are configured, so nothing is masked");
  } else {
    status.say(Level::kWarn, fmt::format("nothing is masked, but some beams look blind: --blind={}",
                                         to_string(proposal_.blind)));
  }
}

}  // namespace navmend::node
