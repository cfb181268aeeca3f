#include "lidar/fill/hit_model.hpp"

namespace navmend::lidar {
namespace {

using Chance = OnlineLogistic<HitHypothesis::kFeatures>;

/// A tenth view adds less than a second.
float evidence_of(float weight) { return rough_log(1 + 10 * weight); }

float remoteness(float range_m) { return rough_log(range_m / 3); }

float flag(bool is_set) { return is_set ? 2 : 0; }

float agreement(float range_m, float guess_m) {
  return std::isnan(guess_m) ? 0 : 1 / (1 + square((range_m - guess_m) / tolerance_m(range_m)));
}

/// From -2 to 2.
float vote(float ayes, float noes) { return 4 * (ayes + 0.02F) / (ayes + noes + 0.04F) - 2; }

/// Positive if a surface was seen more recently than it was seen through, as a thing that has just
/// come is, however many older views deny it. It is the logarithm of the ratio of the two lags.
float last_word(const Cluster& cluster, const Visibility& seen) {
  if (seen.through == 0 || cluster.recency == 0) return 0;
  return std::clamp(2 / seen.through_recency - 2 / cluster.recency, -2.0F, 2.0F);
}

float free_in_prior(float range_m, float prior_free_m) {
  return flag(range_m + 2 * tolerance_m(range_m) < prior_free_m);
}

}  // namespace

HitModel::HitModel()
    : chances_{
          // The first weights follow the order of the features below.
          Chance({-1,  1, 0.2, -0.7, 0,   -0.2, 0.2, 0.7, -0.9, 0.4,
                  0.9, 1, 0.6, 0.2,  1.2, -0.8, 0.4, 0.4, 0.3,  0.4}),
          Chance({-1.5, -0.4, -0.5, 0, 0.3, -0.6, 1.7, -1.1, 0.6, 0, 0, 0.4, -0.6, 0.5, -0.3, -1}),
          Chance({-1.7, -0.7, 0, -0.4, -0.2, -0.6, 1.6, 1.1, 1, -1.5})} {}

HitHypothesis HitModel::rated(HitHypothesis hit) const {
  hit.chance = chances_[static_cast<int>(hit.kind)].probability(hit.features);
  return hit;
}

HitHypothesis HitModel::surface(const Cluster& cluster, const Visibility& seen,
                                const Guesses& guesses, float prior_free_m) const {
  const float range_m = cluster.range_m();
  const float word = last_word(cluster, seen);
  const float newer = std::max(word, 0.0F);
  const float on_chord = agreement(range_m, guesses.ranges_m[Guesses::kChord]);
  const float on_flank =
      std::max(agreement(range_m, guesses.ranges_m[0]), agreement(range_m, guesses.ranges_m[1]));
  return rated({HitHypothesis::Kind::kSurface,
                range_m,
                0,
                seen,
                &cluster,
                std::max(on_chord, on_flank),
                {1,
                 evidence_of(cluster.front),
                 evidence_of(cluster.back),
                 evidence_of(seen.through),
                 evidence_of(seen.silent),
                 evidence_of(seen.near),
                 vote(cluster.front, seen.through),
                 2 * cluster.recency,
                 2 * seen.through_recency,
                 2 * cluster.best,
                 on_chord,
                 on_flank,
                 remoteness(range_m),
                 cluster.facing(),
                 flag(cluster.in_prior),
                 free_in_prior(range_m, prior_free_m),
                 newer,
                 newer * evidence_of(seen.through) / 2,
                 std::min(word, 0.0F),
                 vote(seen.near, seen.through)}});
}

HitHypothesis HitModel::guess(const GuessBasis& basis, const Visibility& seen,
                              const Guesses& guesses, float prior_free_m) const {
  const float range_m = guesses.ranges_m[basis.guess];
  const bool is_chord = basis.guess == Guesses::kChord;
  float seconded = -1;
  for (const float other_m : guesses.ranges_m) seconded += agreement(range_m, other_m);
  const float closeness = 1 / (1 + square(basis.away_m / 0.25F));  // About a person's width.
  return rated({HitHypothesis::Kind::kGuess,
                range_m,
                0,
                seen,
                nullptr,
                seconded / 2,
                {1, flag(is_chord) / 2, evidence_of(seen.through), evidence_of(seen.silent),
                 evidence_of(seen.near), 2 * seen.through_recency, seconded,
                 rough_log(basis.away_m + 0.05F), is_chord ? 0 : evidence_of(basis.straight_m / 2),
                 is_chord ? rough_log(guesses.chord_doubt_m / range_m) : 0, 2 * basis.novelty,
                 4 * basis.novelty * closeness, evidence_of(basis.behind), remoteness(range_m),
                 flag(seen.through > 0) / 2, free_in_prior(range_m, prior_free_m)}});
}

HitHypothesis HitModel::stretch(float range_m, const Visibility& seen, const Guesses& guesses,
                                float prior_free_m) const {
  const float chord_m = guesses.ranges_m[Guesses::kChord];
  const float past_chord = std::isnan(chord_m) ? 0 : rough_log(range_m / chord_m);
  return rated({HitHypothesis::Kind::kStretch,
                range_m,
                0,
                seen,
                nullptr,
                0,
                {1, evidence_of(seen.through), evidence_of(seen.silent), evidence_of(seen.near),
                 2 * seen.through_recency, flag(seen.through > 0) / 2, std::min(past_chord, 0.0F),
                 std::max(past_chord, 0.0F), remoteness(range_m), flag(range_m < prior_free_m)}});
}

void HitModel::learn(const std::vector<const HitHypothesis*>& hits, float truth_m, float weight) {
  // The beam ended at the closest surface or guess that fits, or else in its stretch.
  const HitHypothesis* end = nullptr;
  float least = kInff;
  for (const HitHypothesis* hit : hits) {
    const float off_m = std::abs(hit->range_m - truth_m);
    const bool is_stretch = hit->kind == HitHypothesis::Kind::kStretch;
    const float spread_m = hit->cluster == nullptr ? 0 : hit->cluster->spread_m();
    const float slack_m = is_stretch ? 0.25F * truth_m : 1.7F * tolerance_m(truth_m) + 2 * spread_m;
    const float cost = is_stretch ? truth_m + off_m : off_m;
    if (off_m < slack_m && cost < least) {
      least = cost;
      end = hit;
    }
  }
  for (const HitHypothesis* hit : hits) {
    if (end == nullptr && hit->range_m > truth_m) break;
    chances_[static_cast<int>(hit->kind)].learn(hit->features, hit == end, weight);
    if (hit == end) break;
  }
}

}  // namespace navmend::lidar
