#pragma once

#include <cstddef>

#include "navmend/base/options.hpp"
#include "navmend/engine/stage.hpp"

namespace navmend::engine {

struct FixOptions {};

void describe(FixOptions& options, OptionTable& table);

struct FixSummary {
  std::size_t measured = 0;
};

/// Emits the stream's fixes and one for each lost epoch, in order, as Role::kBridged. A fix that
/// is passed on keeps its raw bytes.
class FixStage final : public Stage {
 public:
  FixStage(const StreamPtr& stream, const FixOptions& options, bool causal, Emit emit);

  void push(const Sample& sample) override;
  void finish() override {}

  [[nodiscard]] FixSummary summary() const { return summary_; }

 private:
  StreamPtr bridged_;
  Emit emit_;
  FixSummary summary_;
};

}  // namespace navmend::engine
