// The engine's stage for one receiver: the bridge, the offline smoother, and their summary.
#pragma once

#include <memory>
#include <optional>

#include "navmend/base/detail/options.hpp"
#include "navmend/engine/detail/fix_outages.hpp"
#include "navmend/engine/detail/stage.hpp"
#include "navmend/gnss/detail/options.hpp"

namespace navmend::engine {

struct FixOptions {
  gnss::BridgeOptions bridge;
};

void describe(FixOptions& options, OptionTable& table);

/// The part of describe() that tunes the methods, without the choice of one and the limits.
void describe_methods(FixOptions& options, OptionTable& table);

/// Emits the stream's fixes and one for each lost epoch, in order, as Role::kBridged. A fix that
/// is passed on keeps its raw bytes, although it may have gained `suspect` or a bound.
///
/// Every IMU and odometry sample that it is given aids it; the Wiring picks those. Offline it tunes
/// itself in the preview, and its output lags by `max_distrust_s` and ten seconds, and by the
/// length of an outage.
class FixStage final : public Stage {
 public:
  FixStage(const StreamPtr& stream, const FixOptions& options, bool causal, Emit emit);
  ~FixStage() override;

  [[nodiscard]] bool wants_preview() const override;
  void preview(const Sample& sample) override;
  void end_preview() override;

  void push(const Sample& sample) override;
  void advance_to(Time log_time) override;
  void finish() override;

  /// Of what has been emitted so far. It copies the lists, so live, ask about once a second.
  [[nodiscard]] FixSummary summary() const;

  /// The first lost epoch of the outage that is going on, if any is.
  [[nodiscard]] std::optional<Time> outage_start() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::engine
