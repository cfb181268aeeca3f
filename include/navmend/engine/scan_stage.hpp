#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>

#include "navmend/base/options.hpp"
#include "navmend/data/sector.hpp"
#include "navmend/engine/stage.hpp"
#include "navmend/lidar/fill_options.hpp"
#include "navmend/lidar/filler.hpp"

namespace navmend::engine {

struct ScanOptions {
  std::optional<Sectors> blind;  ///< If not given, `repair` finds them; the engine masks nothing.
  lidar::FillOptions fill;
};

void describe(ScanOptions& options, OptionTable& table);

struct ScanSummary {
  Sectors blind;
  std::size_t scans = 0;
  std::size_t blind_beams = 0;
  std::size_t estimated_beams = 0;
};

/// Emits each scan twice: masked (Role::kMasked) at once, and filled (Role::kFilled) when its
/// estimates are ready.
class ScanStage final : public Stage {
 public:
  ScanStage(const StreamPtr& stream, const ScanOptions& options, bool causal, Emit emit);

  void push(const Sample& sample) override;
  void finish() override;

  [[nodiscard]] ScanSummary summary() const { return summary_; }

 private:
  void emit_filled();

  StreamPtr masked_;
  StreamPtr filled_;
  Emit emit_;
  double max_beam_error_m_;
  std::unique_ptr<lidar::Filler> filler_;
  std::deque<Sample> waiting_;  ///< The scans that the filler holds, without their values.
  ScanSummary summary_;
};

}  // namespace navmend::engine
