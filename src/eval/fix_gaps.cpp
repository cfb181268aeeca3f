#include "navmend/eval/detail/fix_gaps.hpp"

#include <algorithm>
#include <deque>

#include "eval/fix_run.hpp"
#include "navmend/gnss/detail/driver.hpp"

namespace navmend::eval {
namespace {

constexpr double kGapsWanted = 100;
constexpr int kMaxPhases = 5;

/// The fixes left between gaps, so that the methods can go on learning.
double rest_s_for(double gap_s) { return 20 + 1.5 * gap_s; }

std::vector<FixContender> fix_contenders(bool has_sensors) {
  std::vector<FixContender> all;
  for (const bool causal : {true, false}) {
    if (has_sensors) all.push_back({FixMethod::kAuto, causal, /*aided=*/true});
    for (const FixMethod method : gnss::kMethods) {
      // The others give the same offline as live.
      if (causal || method == FixMethod::kAuto || method == FixMethod::kLinear) {
        all.push_back({method, causal, /*aided=*/false});
      }
    }
  }
  return all;
}

}  // namespace

/// Gaps of one length at one phase. A gap is cut only where the log has no outage just before.
class FixCut {
 public:
  FixCut(Time first_start, Time end, double gap_s)
      : first_start_(first_start),
        end_(end),
        gap_(from_seconds(gap_s)),
        cycle_(from_seconds(gap_s + rest_s_for(gap_s))) {
    rewind();
  }

  void rewind() {
    due_ = first_start_;
    start_.reset();
    gaps = 0;
  }

  /// `previous` is the stamp of the last trusted fix before this epoch.
  bool hides(Time time, Time previous, Duration period) {
    const Duration length = gap_ + period / 10;
    if (time >= due_) {
      due_ += cycle_ * ((time - due_) / cycle_ + 1);
      const bool fits = time > previous && time - previous <= std::min(length, period * 8 / 5) &&
                        time + gap_ < end_;
      start_ = fits ? std::optional(previous) : std::nullopt;
      gaps += fits ? 1 : 0;
    }
    if (start_ && (time <= *start_ || time > *start_ + length)) start_.reset();
    return start_.has_value();
  }

  std::deque<FixRun> runs;
  std::size_t gaps = 0;

 private:
  Time first_start_;
  Time end_;
  Duration gap_;
  Duration cycle_;
  Time due_;
  std::optional<Time> start_;
};

struct FixLength {
  double gap_s;
  std::vector<FixTally> tallies;  ///< By contender.
  std::deque<FixCut> cuts;
};

struct FixGapTrials::State {
  void rewind() {
    gate.emplace(gnss::gating_only());
    previous = {};
  }

  void feed(const Sample& sample, bool is_preview) {
    const Fix* fix = sample.get<Fix>();
    if (fix != nullptr && sample.stream->name != stream) return;
    // A stray stamp would put off the next gap until its time.
    if (fix != nullptr && !gate->admit(fix->time, sample.log_time)) return;
    const bool is_trusted =
        fix != nullptr &&
        gnss::is_trusted(gate->push(*fix, fix->time, [](const gnss::Receipt&) {}).status);
    const Duration period = gate->bridge().clock().period();
    for (FixLength& length : lengths) {
      for (FixCut& cut : length.cuts) {
        const bool is_hidden = fix != nullptr && cut.hides(fix->time, previous, period);
        for (FixRun& run : cut.runs) {
          if (!is_hidden) run.feed(sample, is_preview);
          if (is_hidden && is_trusted && !is_preview) run.withhold(*fix, period);
        }
      }
    }
    if (is_trusted) previous = fix->time;
  }

  std::string stream;
  std::vector<FixContender> contenders;
  std::deque<FixLength> lengths;
  std::optional<gnss::Driver> gate;  ///< Sees the uncut stream.
  Time previous;
};

FixGapTrials::FixGapTrials(const StreamCount& fixes, bool has_sensors,
                           const std::vector<double>& gaps_s, const engine::FixOptions& options)
    : state_(std::make_unique<State>()) {
  state_->stream = fixes.stream->name;
  state_->contenders = fix_contenders(has_sensors);
  state_->rewind();
  for (const double gap_s : gaps_s) {
    FixLength& length = state_->lengths.emplace_back();
    length.gap_s = gap_s;
    length.tallies.resize(state_->contenders.size());
    const double cycle_s = gap_s + rest_s_for(gap_s);
    const double usable_s = std::max(fixes.duration_s() - kWarmUpS - gap_s, 1.0);
    const auto phases =
        static_cast<int>(std::min<double>(std::ceil(kGapsWanted * cycle_s / usable_s), kMaxPhases));
    for (int phase = 0; phase < phases; ++phase) {
      const double start_s = kWarmUpS + std::min(cycle_s, usable_s) * phase / phases;
      FixCut& cut =
          length.cuts.emplace_back(fixes.first + from_seconds(start_s), fixes.last, gap_s);
      for (std::size_t i = 0; i < state_->contenders.size(); ++i) {
        engine::FixOptions own = options;
        own.bridge.method = state_->contenders[i].method;
        own.bridge.max_error_m = kInff;
        own.bridge.max_outage_s = std::max(own.bridge.max_outage_s, static_cast<float>(cycle_s));
        cut.runs.emplace_back(fixes.stream, state_->contenders[i], own, length.tallies[i]);
      }
    }
  }
}

FixGapTrials::~FixGapTrials() = default;

void FixGapTrials::preview(const Sample& sample) { state_->feed(sample, /*is_preview=*/true); }

void FixGapTrials::end_preview() {
  state_->rewind();
  for (FixLength& length : state_->lengths) {
    for (FixCut& cut : length.cuts) {
      cut.rewind();
      for (FixRun& run : cut.runs) {
        if (run.stage().wants_preview()) run.stage().end_preview();
      }
    }
  }
}

void FixGapTrials::push(const Sample& sample) { state_->feed(sample, /*is_preview=*/false); }

std::vector<GapScores> FixGapTrials::finish() {
  std::vector<GapScores> all;
  for (FixLength& length : state_->lengths) {
    GapScores found{length.gap_s, 0, {}};
    for (FixCut& cut : length.cuts) {
      found.gaps += cut.gaps;
      for (FixRun& run : cut.runs) run.stage().finish();
    }
    for (std::size_t i = 0; i < state_->contenders.size(); ++i) {
      found.scores.push_back(length.tallies[i].score(state_->contenders[i]));
    }
    if (found.scores.front().count > 0) all.push_back(std::move(found));
  }
  return all;
}

}  // namespace navmend::eval
