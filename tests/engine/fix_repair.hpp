#pragma once

#include "navmend/engine/fix_stage.hpp"
#include "support/gnss_samples.hpp"

namespace navmend::engine {

using test::Drive;

inline FixOptions any_bound(FixMethod method = FixMethod::kAuto) {
  FixOptions options;
  options.bridge.method = method;
  options.bridge.max_error_m = kInff;
  return options;
}

struct FixRepair {
  explicit FixRepair(const Drive& drive, const FixOptions& options = any_bound(),
                     bool causal = false)
      : FixRepair(test::samples_of(drive), options, causal) {}

  FixRepair(const std::vector<Sample>& samples, const FixOptions& options, bool causal) {
    FixStage stage(test::plain(Kind::kFix), options, causal,
                   [&](Sample&& made) { all.push_back(*made.get<Fix>()); });
    if (stage.wants_preview()) {
      for (const Sample& sample : samples) stage.preview(sample);
      stage.end_preview();
    }
    for (const Sample& sample : samples) {
      stage.advance_to(sample.log_time);
      stage.push(sample);
    }
    before_finish = all.size();
    stage.finish();
    summary = stage.summary();
    std::copy_if(all.begin(), all.end(), std::back_inserter(lost),
                 [](const Fix& fix) { return fix.origin != Origin::kMeasured; });
  }

  std::vector<Fix> all;
  std::vector<Fix> lost;
  std::size_t before_finish = 0;
  FixSummary summary;
};

}  // namespace navmend::engine
