#pragma once

#include <memory>
#include <mutex>

#include "node/channel.hpp"
#include "node/outlet.hpp"

namespace navmend::node {

/// Publishes a receiver's TOPIC_bridged, and reports its outages.
class FixChannel final : public Channel {
 public:
  FixChannel(Transport& transport, const Topic& topic, EstimatesAs estimates_as);

  [[nodiscard]] bool needs_ticks() const override { return true; }
  void report(Time now, io::Diagnostic& status) const override;

 private:
  void start() override;
  void push(Sample&& sample, Steady::time_point received) override;
  void advance_to(Time now) override { engine_->advance_to(now); }
  void publish(const Sample& bridged);

  Outlet bridged_;
  std::unique_ptr<engine::Engine> engine_;

  mutable std::mutex mutex_;  ///< For what the lane tells report().
  Fix latest_;
  std::optional<Time> last_measured_;  ///< When it was received, in this era.
  std::size_t outages_ = 0;
  std::size_t estimated_ = 0;
  std::size_t missing_ = 0;
  EventCount suspect_;
  Latencies latencies_;
};

}  // namespace navmend::node
