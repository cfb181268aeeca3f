#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/eval/detail/fix_gaps.hpp"
#include "navmend/gnss/detail/plane.hpp"

namespace navmend::eval {

/// One contender's errors over all the fixes that were withheld from it.
class FixTally {
 public:
  /// An estimate's stamp may differ a little from the fix's, so it is moved there at its own speed.
  void add(const Fix& withheld, const Fix& estimate) {
    const gnss::Plane plane({withheld.lat_deg, withheld.lon_deg});
    const gnss::Vec2 moved_m =
        plane.velocity_mps(estimate) * gnss::seconds(withheld.time - estimate.time);
    const float error_m = (plane.offset_m(plane.locate(estimate)) + moved_m).norm();
    ++count_;
    covered_ += error_m <= estimate.bound_m ? 1 : 0;
    error_sum_m_ += error_m;
    bound_sum_m_ += estimate.bound_m;
    errors_.observe(error_m);
  }

  [[nodiscard]] FixScore score(const FixContender& contender) const {
    const auto count = static_cast<double>(count_);
    if (count_ == 0) return {contender};
    return {contender,
            count_,
            error_sum_m_ / count,
            errors_.bound(),
            bound_sum_m_ / count,
            static_cast<double>(covered_) / count};
  }

 private:
  std::size_t count_ = 0;
  std::size_t covered_ = 0;
  double error_sum_m_ = 0;
  double bound_sum_m_ = 0;
  Calibrator errors_{0, 4'000'000};
};

/// One contender on one cut of the log.
class FixRun {
 public:
  FixRun(const StreamPtr& stream, const FixContender& contender, const engine::FixOptions& options,
         FixTally& tally)
      : is_aided_(contender.aided),
        tally_(tally),
        stage_(stream, options, contender.causal,
               [this](Sample&& made) { match(*made.get<Fix>()); }) {}

  void feed(const Sample& sample, bool is_preview) {
    if (!is_aided_ && sample.get<Fix>() == nullptr) return;
    if (!is_preview) {
      stage_.advance_to(sample.log_time);
      stage_.push(sample);
    } else if (stage_.wants_preview()) {
      stage_.preview(sample);
    }
  }

  void withhold(const Fix& fix, Duration period) {
    withheld_.push_back(fix);
    period_ = period;
  }

  engine::FixStage& stage() { return stage_; }

 private:
  /// Each withheld fix is scored against the nearest estimate within a period.
  void match(const Fix& made) {
    const bool is_ours = made.origin == Origin::kEstimated && made.method != FixMethod::kReceiver;
    for (; !withheld_.empty() && withheld_.front().time <= made.time; withheld_.pop_front()) {
      const Fix& fix = withheld_.front();
      const Duration since = last_ ? std::chrono::abs(fix.time - last_->time) : Duration::max();
      const Duration until = is_ours ? made.time - fix.time : Duration::max();
      if (std::min(since, until) <= period_) tally_.add(fix, since < until ? *last_ : made);
    }
    if (is_ours) last_ = made;
  }

  bool is_aided_;
  FixTally& tally_;
  std::deque<Fix> withheld_;
  std::optional<Fix> last_;
  Duration period_{};
  engine::FixStage stage_;
};

}  // namespace navmend::eval
