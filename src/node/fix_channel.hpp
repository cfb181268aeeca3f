#pragma once

#include "node/channel.hpp"
#include "node/outlet.hpp"

namespace navmend::node {

/// Publishes a receiver's TOPIC_bridged, and reports its outages.
class FixChannel final : public Channel {
 public:
  FixChannel(Transport& transport, const Topic& topic, const engine::WiringOptions& wiring,
             EstimatesAs estimates_as);

  [[nodiscard]] bool needs_ticks() const override { return true; }

 private:
  void wire(engine::Engine& engine) override;
  void publish(const Sample& bridged, Steady::time_point received) override;
  void report_work(Time now, rosmsg::Diagnostic& status) const override;

  Outlet bridged_;

  // What the lane tells report().
  Fix latest_;
  std::optional<Time> last_measured_;  ///< When it was received, in this era.
  std::size_t outages_ = 0;
  std::size_t estimated_ = 0;
  std::size_t missing_ = 0;
  EventCount suspect_;
  Latencies latencies_;
};

}  // namespace navmend::node
