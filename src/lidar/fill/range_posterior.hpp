#pragma once

#include "lidar/fill/hit_model.hpp"

namespace navmend::lidar {

/// An estimate that is further than this behind an obstacle hides it.
inline constexpr float kTooFarM = 0.3F;

/// Where a hidden beam most likely ends, and how sure that is.
struct RangePosterior {
  const HitHypothesis* hit = nullptr;  ///< Null if the beam has none.
  float range_m = kNaNf;
  float agreeing = 0;  ///< The probability that a return comes from about there,
  float nearer = 0;    ///< and from clearly nearer.
  float surfaces = 0;  ///< The probability that the beam ends on any known surface within reach.
  float unseen = 0;    ///< The share of the way there that no view saw free.
  float silent = 0;    ///< The share of the whole beam through which views mostly got no return.
  float blocked = 0;   ///< The chance that something that went out of sight is clearly nearer.
};

/// Takes the median of where the beam ends among these hypotheses, which has the least absolute
/// error.
RangePosterior posterior_of(const std::vector<const HitHypothesis*>& hits, float reach_m);

}  // namespace navmend::lidar
