#pragma once

#include <memory>
#include <optional>

#include "navmend/node/plan.hpp"
#include "node/lane.hpp"

namespace navmend::node {

/// All that is made from one topic. Its work runs on a lane, and sees that topic and the aids.
class Channel {
 public:
  explicit Channel(Topic topic) : topic_(std::move(topic)) {}
  virtual ~Channel() = default;

  [[nodiscard]] const Topic& topic() const { return topic_; }

  /// Takes each sample of its topic on the thread that received it, before the lane does.
  virtual void take_at_once(const Sample& /*sample*/, Steady::time_point /*received*/) {}

  /// Whether it has work to do while nothing arrives.
  [[nodiscard]] virtual bool needs_ticks() const { return false; }

  /// The lane's work. It starts anew in a new era, and after it has thrown.
  void work(Delivery&& delivery);

  /// From any thread, but not during take_at_once().
  virtual void report(Time now, io::Diagnostic& status) const = 0;

 protected:
  /// Forgets all that was learnt.
  virtual void start() = 0;
  virtual void push(Sample&& sample, Steady::time_point received) = 0;
  virtual void advance_to(Time /*now*/) {}

  /// A causal engine with this topic's stage alone.
  [[nodiscard]] std::unique_ptr<engine::Engine> make_engine(engine::Emit emit) const;

 private:
  Topic topic_;
  std::optional<std::size_t> era_ = 0;  ///< Empty while the work is under way, or if it threw.
  std::shared_ptr<const Sample> static_tf_;
};

}  // namespace navmend::node
