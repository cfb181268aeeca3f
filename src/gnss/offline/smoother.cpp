#include "navmend/gnss/detail/offline/smoother.hpp"

#include <algorithm>

#include "gnss/offline/tuning.hpp"

namespace navmend::gnss {
namespace {

constexpr std::size_t kBlockEpochs = 4096;
constexpr std::size_t kMaxBlocks = 16;
constexpr float kModelsPerOctave = 4;
constexpr float kAidedBenefit =
    1.1F;  // Sensors get this margin, since only they can show a stop or a detour.
constexpr float kUsualUnsteadinessShare = 0.5F;  // Calm ends may still hide a manoeuvre.
constexpr float kTriedUnsteadinessFactor =
    2;  // The trials hold up to this many times their hardest manoeuvre.
constexpr float kBulgePerUnsteadiness =
    0.2F;                                   // How far a sharp corner in mid-gap lies off the chord.
constexpr float kLeastAidedDrift = 0.015F;  // Of the way, however still the robot stood in trials.
constexpr float kUsualClosures = 3;         // Times their median.
constexpr float kClosureDepth = 0.3F;       // From this depth on, an aid's fault can show in full.

// With no trials at all: a plain receiver, on a vehicle that manoeuvres briskly.
constexpr float kUntunedNoiseM = 4;
constexpr float kUntunedAccelMps2 = 1;

}  // namespace

Prediction GapModel::predict(const Gap& gap, Time time) const {
  const Duration span = from_seconds(std::min(gap.duration_s() / 8, 0.1F));
  const Vec2 moved_m = offset_m(gap, time + span) - offset_m(gap, time - span);
  return {offset_m(gap, time), moved_m / seconds(2 * span), gap.alt_m(time), bound_m(gap, time)};
}

Vec2 GapModel::offset_m(const Gap& gap, Time time) const {
  const Gap::Candidates made = gap.at(time);
  if (is_linear) return made.chord_m;
  // Weights that were fitted to smooth a straight road would pull a turn away from its end points.
  if (is_untried(gap)) return made.base_m;
  Vec2 sum_m;
  for (std::size_t i = 0; i < Gap::kTerms; ++i) {
    const Vec2 term_m = made.terms_m[i] * made.ahead.conj();
    sum_m += {ahead[i] * term_m.x, sideways[i] * term_m.y};
  }
  return made.base_m + sum_m * made.ahead;
}

float GapModel::scale_m(float unsteadiness_m) const {
  return unsteadiness_m + kUsualUnsteadinessShare * usual_unsteadiness_m + 0.01F;
}

bool GapModel::is_untried(const Gap& gap) const {
  const float longer = std::max(gap.duration_s() / duration_s, 1.0F);
  if (knots.empty() ||
      gap.unsteadiness_m() > kTriedUnsteadinessFactor * most_unsteadiness_m * longer)
    return true;
  return !std::equal(
      tried_manoeuvre.begin(), tried_manoeuvre.end(), gap.manoeuvre().begin(),
      [&](float tried, float own) { return own <= kTriedUnsteadinessFactor * tried * longer; });
}

float GapModel::excess_closure_m(const Gap& gap) const {
  const float longer = std::max(gap.duration_s() / duration_s, 1.0F);
  return std::max(gap.closure_error_m() - kUsualClosures * median_closure_m * square(longer), 0.0F);
}

float GapModel::bound_m(const Gap& gap, Time time) const {
  const float share = gap.share(time);
  const float depth = 4 * share * (1 - share);
  if (knots.empty()) {
    return kUntunedNoiseM +
           depth * (gap.unsteadiness_m() + kUntunedAccelMps2 * square(gap.duration_s())) / 8;
  }
  const auto above = std::find_if(knots.begin(), knots.end(),
                                  [&](const Knot& knot) { return knot.depth >= depth; });
  float factor = above == knots.end() ? knots.back().factor : above->factor;
  if (above != knots.begin() && above != knots.end()) {
    const Knot& below = above[-1];
    factor += (below.factor - factor) * (above->depth - depth) / (above->depth - below.depth);
  }
  // More can happen unseen in a gap that is longer than the trials.
  const float longer = std::sqrt(std::max(gap.duration_s() / duration_s, 1.0F));
  const float corner_m = is_untried(gap) ? depth * kBulgePerUnsteadiness * gap.unsteadiness_m() : 0;
  // The path spreads a closure error evenly, but a faulty aid may have made it all at any one time.
  const float fault_m = excess_closure_m(gap) * std::min(depth / kClosureDepth, 1.0F);
  const float drift_m = gap.is_aided() ? kLeastAidedDrift * gap.length_m() * depth : 0;
  return std::max(factor * scale_m(gap.unsteadiness_m()) * longer, drift_m) + corner_m + fault_m;
}

void Smoother::study(const FixEpoch& epoch) {
  // No trial may reach from one run into the next.
  if (epoch.receipt.clock_reset) seen_ = (seen_ + kBlockEpochs - 1) / kBlockEpochs * kBlockEpochs;
  const bool starts_block = seen_ % kBlockEpochs == 0;
  const std::size_t block = seen_++ / kBlockEpochs;
  if (starts_block && block % block_stride_ == 0 && blocks_.size() == kMaxBlocks) {
    for (std::size_t i = 1; i < kMaxBlocks / 2; ++i) blocks_[i] = std::move(blocks_[2 * i]);
    blocks_.resize(kMaxBlocks / 2);
    block_stride_ *= 2;
  }
  if (block % block_stride_ != 0) return;
  if (starts_block) blocks_.emplace_back();
  FixTrack& track = blocks_.back();
  if (track.empty() || epoch.time() > track.back().fix.time) track.emplace_back(epoch);
}

const GapModel& Smoother::model_for(GapKind kind) {
  const std::pair key = {std::lround(kModelsPerOctave * std::log2(kind.duration_s)),
                         kind.inputs.tied()};
  if (const auto known = models_.find(key); known != models_.end()) return known->second;

  std::optional<GapModel> model = tune_gap_model(blocks_, kind);
  if (!model && kind.duration_s > 3 * kind.period_s) {
    kind.duration_s /= 1.5F;
    model = model_for(kind);
  }
  GapModel& kept = models_[key] = model.value_or(GapModel{});
  kept.is_linear = kind.is_linear;
  return kept;
}

Smoother::Bridged Smoother::bridge(const FixTrack& track, std::size_t before, std::size_t after,
                                   float period_s, float ends_error_m) {
  const bool is_linear = method_ == FixMethod::kLinear;
  const auto bridge_from = [&](const Gap::Inputs& wanted) {
    Gap gap(track, before, after, period_s, wanted);
    const GapModel& model = model_for({gap.duration_s(), period_s, is_linear, gap.inputs()});
    return Bridged{std::move(gap), &model, {}};
  };
  Gap::Inputs inputs;
  Bridged plain = bridge_from(inputs);
  if (plain.model->knots.empty()) {  // Too few of the log's fixes may have a velocity.
    inputs.doppler.reset();
    Bridged by_positions = bridge_from(inputs);
    if (by_positions.model->knots.empty()) return plain;
    plain = std::move(by_positions);
  }
  inputs.sensors = !is_linear;
  Bridged aided = bridge_from(inputs);
  if (!aided.gap.is_aided() || aided.model->knots.empty()) return plain;

  const Time middle = track[before].fix.time + (track[after].fix.time - track[before].fix.time) / 2;
  if (aided.model->excess_closure_m(aided.gap) >
      plain.model->bound_m(plain.gap, middle) + ends_error_m) {
    plain.aid_faults.raise(aided.gap.aid_to_blame(), AidFault::kMissesFarEnd);
    return plain;
  }
  if (aided.model->mean_error_m <= plain.model->mean_error_m * kAidedBenefit ||
      aided.model->is_untried(aided.gap)) {
    return aided;
  }
  plain.aid_faults.raise(aided.gap.aid_to_blame(), AidFault::kNoHelp);
  return plain;
}

}  // namespace navmend::gnss
