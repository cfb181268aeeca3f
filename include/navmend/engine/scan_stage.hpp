#pragma once

#include <cstddef>
#include <optional>

#include "navmend/base/options.hpp"
#include "navmend/data/sector.hpp"
#include "navmend/engine/stage.hpp"

namespace navmend::engine {

struct ScanOptions {
  std::optional<Sectors> blind;  ///< If not given, `repair` finds them; the engine masks nothing.
};

void describe(ScanOptions& options, OptionTable& table);

struct ScanSummary {
  Sectors blind;
  std::size_t scans = 0;
  std::size_t blind_beams = 0;
};

/// Emits each scan twice: masked (Role::kMasked) at once, and filled (Role::kFilled) when its
/// estimates are ready.
class ScanStage final : public Stage {
 public:
  ScanStage(const StreamPtr& stream, const ScanOptions& options, bool causal, Emit emit);

  void push(const Sample& sample) override;
  void finish() override {}

  [[nodiscard]] ScanSummary summary() const { return summary_; }

 private:
  StreamPtr masked_;
  StreamPtr filled_;
  Emit emit_;
  ScanSummary summary_;
};

}  // namespace navmend::engine
