#include "navmend/engine/fix_stage.hpp"

#include "engine/fix_feed.hpp"
#include "engine/fix_period.hpp"
#include "navmend/gnss/detail/offline/hindsight.hpp"
#include "navmend/gnss/detail/offline/smoother.hpp"

namespace navmend::engine {
namespace {

constexpr double kDayS = 86'400;

/// Offline, the causal estimates are only a fallback, and the limit applies to the final ones.
gnss::BridgeOptions without_limit(gnss::BridgeOptions options) {
  options.max_error_m = kInff;
  return options;
}

}  // namespace

void describe(FixOptions& options, OptionTable& table) {
  gnss::BridgeOptions& bridge = options.bridge;
  std::vector<std::pair<std::string, FixMethod>> methods;
  methods.reserve(gnss::kMethods.size());
  for (const FixMethod method : gnss::kMethods) methods.emplace_back(to_string(method), method);
  table.add_choice("method", bridge.method, methods, "How lost fixes are estimated").flag("NAME");
  table
      .add("max_fix_error", bridge.max_error_m,
           "Decline a fix whose 95% bound is wider; inf for none")
      .at_least(0)
      .flag("M");
  table.add("max_outage", bridge.max_outage_s, "Estimate no fixes in a longer outage")
      .within(0, kDayS)
      .flag("S");
  table
      .add("max_distrust", bridge.max_distrust_s,
           "The most seconds that fixes are suspect after a jump")
      .within(0, 600);
  table.add("keep_receiver_estimates", bridge.keep_receiver_estimates,
            "Pass on a receiver's own dead reckoning, rather than replace it");
  describe_methods(options, table);
}

void describe_methods(FixOptions& options, OptionTable& table) {
  gnss::BridgeOptions& bridge = options.bridge;
  table.add("window", bridge.window, "For pca: the known fixes and the lost one")
      .within(3, gnss::kMaxWindow);
  table
      .add("components", bridge.components,
           "For pca and ipca: how many are kept; 0 is 1 for pca, 7 for ipca")
      .within(0, gnss::kMaxComponents);
  table.add("process_noise", bridge.process_noise, "For kalman: white acceleration in m^2/s^3")
      .within(1e-9, 1e6);
  table.add("measurement_noise", bridge.measurement_noise, "For kalman: a fix's variance in m^2")
      .within(1e-9, 1e6);
}

struct FixStage::State {
  State(const StreamPtr& stream, const gnss::BridgeOptions& bridge_options, bool is_causal,
        Emit out)
      : options(bridge_options),
        causal(is_causal),
        bridged(added_stream(stream, Role::kBridged)),
        emit(std::move(out)),
        smoother(options.method) {}

  /// Starts a pass over the log. Offline, its epochs reach `take` by way of hindsight.
  void start_pass(gnss::Smoother* bridging, const gnss::TakeEpoch& take) {
    const std::string& name = bridged->made_from->name;
    if (causal) {
      feed.emplace(name, options, Duration{}, take);
      return;
    }
    hindsight.emplace(options, bridging, take);
    feed.emplace(name, without_limit(options), period_of(first_fixes),
                 [this](gnss::FixEpoch&& epoch) { hindsight->push(std::move(epoch)); });
  }

  void start_repair() {
    start_pass(smooths() ? &smoother : nullptr,
               [this](gnss::FixEpoch&& epoch) { give_out(epoch); });
  }

  [[nodiscard]] bool smooths() const {
    return options.method == FixMethod::kAuto || options.method == FixMethod::kLinear;
  }

  void give_out(gnss::FixEpoch& epoch) {
    Fix& fix = epoch.receipt.fix;
    Sample& sample = epoch.sample;
    if (epoch.receipt.replaced) {
      if (options.declines(fix.bound_m)) {
        declined_bound_m = std::fmax(declined_bound_m, fix.bound_m);
        fix = Fix{fix.time};
      }
      // The text formats' writers merge an estimate into the record that it replaces.
      const Encoding::Syntax syntax = bridged->encoding.syntax;
      if (syntax != Encoding::Syntax::kCsv && syntax != Encoding::Syntax::kNmea) sample.raw.reset();
    }
    if (epoch.was_silent()) sample.frame = frame;
    frame = sample.frame;
    sample.stream = bridged;
    ledger.add(epoch.receipt);
    if (const Fix* read = sample.get<Fix>()) fix.time = read->time;  // It may have strayed.
    sample.value = fix;
    emit(std::move(sample));
  }

  gnss::BridgeOptions options;
  bool causal;
  StreamPtr bridged;
  Emit emit;
  gnss::Smoother smoother;
  std::vector<Fix> first_fixes;
  bool previewing = false;
  bool previewed = false;
  std::optional<FixFeed> feed;
  std::optional<gnss::Hindsight> hindsight;
  FixLedger ledger;
  float declined_bound_m = kNaNf;
  std::string frame;
};

FixStage::FixStage(const StreamPtr& stream, const FixOptions& options, bool causal, Emit emit)
    : state_(std::make_unique<State>(stream, options.bridge, causal, std::move(emit))) {
  state_->start_repair();
}

FixStage::~FixStage() = default;

bool FixStage::wants_preview() const { return !state_->causal && !state_->previewed; }

void FixStage::preview(const Sample& sample) {
  State& state = *state_;
  if (!std::exchange(state.previewing, true)) {
    state.start_pass(nullptr, [&state](gnss::FixEpoch&& epoch) { state.smoother.study(epoch); });
  }
  const Fix* fix = sample.get<Fix>();
  if (fix != nullptr && state.first_fixes.size() < kFixesForPeriod &&
      sample.stream->name == state.bridged->made_from->name) {
    state.first_fixes.push_back(*fix);
  }
  advance_to(sample.log_time);
  push(sample);
}

void FixStage::end_preview() {
  finish();
  state_->previewed = true;
  state_->start_repair();
}

void FixStage::push(const Sample& sample) { state_->feed->push(sample); }

void FixStage::advance_to(Time log_time) {
  state_->feed->advance_to(log_time);
  if (state_->hindsight) state_->hindsight->advance_to(state_->feed->now());
}

void FixStage::finish() {
  if (state_->hindsight) state_->hindsight->finish();
}

FixSummary FixStage::summary() const {
  FixSummary summary = state_->ledger.summary(outage_start(), state_->feed->now());
  summary.period_s = to_seconds(state_->feed->bridge().clock().period());
  state_->feed->describe_aids(summary);
  summary.max_error_m = state_->options.max_error_m;
  summary.declined_bound_m = state_->declined_bound_m;
  return summary;
}

std::optional<Time> FixStage::outage_start() const { return state_->feed->bridge().outage_start(); }

}  // namespace navmend::engine
