#include "node/fix_channel.hpp"

namespace navmend::node {

FixChannel::FixChannel(Transport& transport, const Topic& topic,
                       const engine::WiringOptions& wiring, EstimatesAs estimates_as)
    : Channel(topic, wiring, {kFixAids.begin(), kFixAids.end()}),
      bridged_(transport, topic, Role::kBridged, estimates_as) {
  start();
}

void FixChannel::wire(engine::Engine& engine) {
  engine.declare(stream(), topic().options.repair);
  const std::lock_guard lock(mutex());
  latest_ = {};
  last_measured_.reset();
}

void FixChannel::publish(const Sample& bridged, Steady::time_point received) {
  if (bridged.stream->role != Role::kBridged) return;
  bridged_.send(bridged);
  const Fix& fix = *bridged.get<Fix>();

  const std::lock_guard lock(mutex());
  latencies_.add(Steady::now() - received);
  if (fix.origin == Origin::kMeasured) last_measured_ = bridged.log_time;
  if (fix.origin != Origin::kMeasured && latest_.origin == Origin::kMeasured) ++outages_;
  if (fix.origin == Origin::kEstimated) ++estimated_;
  if (fix.origin == Origin::kMissing) ++missing_;
  if (fix.suspect) suspect_.add();
  latest_ = fix;
}

void FixChannel::report_work(Time now, rosmsg::Diagnostic& status) const {
  if (!last_measured_) {
    status.say(Level::kWarn, "no fix yet");
  } else if (latest_.origin != Origin::kMeasured) {
    const double outage_s = to_seconds(now - *last_measured_);
    status.values.emplace_back("outage_s", figure(outage_s));
    if (latest_.origin == Origin::kEstimated &&
        outage_s <= topic().options.repair.fix.bridge.max_outage_s) {
      status.say(Level::kWarn, "outage: fixes are estimated");
      status.values.emplace_back("bound_m", figure(latest_.bound_m));
    } else {
      status.say(Level::kError,
                 "outage: past max_fix_error or max_outage, so there is no estimate");
    }
  }
  if (suspect_.is_recent()) status.say(Level::kWarn, "fixes jump or repeat, and are suspect");
  status.values.emplace_back("outages", std::to_string(outages_));
  status.values.emplace_back("estimated", std::to_string(estimated_));
  status.values.emplace_back("missing", std::to_string(missing_));
  status.values.emplace_back("suspect", std::to_string(suspect_.total()));
  latencies_.report("bridged", status);
}

}  // namespace navmend::node
