#include "navmend/gnss/detail/reception.hpp"

#include <algorithm>

#include "navmend/core/detail/fix_quality.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {
namespace {

constexpr float kRecentS = 1;
constexpr float kUsualS = 60;
constexpr float kMostSigmaM = 1e4F;
constexpr float kMostHdop = 10;

// A fix's deviation per axis at an HDOP of 1.
constexpr float kRtkFixedErrorM = 0.01F;
constexpr float kRtkFloatErrorM = 0.4F;
constexpr float kCodeErrorM = 1;

constexpr float kOrdinaryHdop = 2;  // Up to here, HDOP does not say that a fix is poor.
constexpr float kHdopRise = 2.5F;
constexpr float kHistoryS = 600;
constexpr float kOrdinaryShare =
    0.1F;  // Of the time. A receiver that is degraded more is usually so.
constexpr float kOnsetMargin = 1.5F;
constexpr float kErrorChange = 2;
constexpr float kLeastErrorChangeM = 0.3F;
constexpr float kRiseSettlesS = 1.5F;
constexpr float kNoiseLearntS = 10;  // By then, the filters and the trials have met the new noise.
constexpr float kNoisyShare =
    0.3F;  // Of the stated error. Fixes that scatter less are only offset.
constexpr float kMissKept = 0.7F;

constexpr float kRealOutage = 1.7F;    // How much worse real outages come out than cut ones.
constexpr float kLeastOutageS = 0.3F;  // A shorter one may be a lost message.
constexpr float kPatchyS = 15;  // For this long after an outage, the sky may still be hidden.

bool is_far_above(float error_m, float other_m) noexcept {
  return error_m > kErrorChange * other_m + kLeastErrorChangeM;
}

}  // namespace

bool Reception::add(const Fix& fix, float dt_s, const Gate::Miss& miss) noexcept {
  recent_miss_m_ = std::max(miss.size_m, kMissKept * recent_miss_m_);
  is_lost_ = false;
  since_return_s_ += std::min(dt_s, kRecentS);
  const std::array<float, 2> values = {
      fix.hdop, fix.satellites > 0 ? 1 / static_cast<float>(fix.satellites) : kNaNf};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(values[i] > 0 && std::isfinite(values[i]))) continue;
    Level& level = levels_[i];
    if (level.usual == 0) level = {values[i], values[i]};
    follow(level.recent, values[i], dt_s, kRecentS);
    follow(level.usual, values[i], std::min(dt_s, kRecentS), kUsualS);
  }

  // GST may come less often than the fixes.
  if (fix.accuracy_m > 0) stated_sigma_m_ = std::min(fix.accuracy_m, kMostSigmaM);
  const float before_m = error_m_;
  error_m_ = std::max(kSigmasPerBound * stated_sigma_m_,
                      implied_error_m(fix, dt_s, miss.is_unusual ? miss.size_m : 0));
  const float held_s = std::min(dt_s, kRecentS);
  usual_error_m_ += (error_m_ - usual_error_m_) *
                    (seen_s_ > 0 ? held_s / std::min(seen_s_ + held_s, kUsualS) : 1);
  seen_s_ = std::min(seen_s_ + held_s, kHistoryS);
  const bool rises = is_far_above(error_m_, before_m) && dt_s > 0;
  since_rise_s_ = rises ? 0 : since_rise_s_ + dt_s;
  return rises || is_far_above(before_m, error_m_);
}

bool Reception::has_just_worsened() const noexcept { return since_rise_s_ < kRiseSettlesS; }

float Reception::new_noise_m() const noexcept {
  const bool is_new = !has_just_worsened() && since_rise_s_ < kNoiseLearntS;
  return is_new && recent_miss_m_ > kNoisyShare * error_m_ ? recent_miss_m_ : 0;
}

// Quality and HDOP are no lengths, so they count only against the receiver's usual state. In a rare
// spell of worse, the error is what such fixes typically have. Where such spells are ordinary, it
// is the jump with which the spell began.
float Reception::implied_error_m(const Fix& fix, float dt_s, float jump_m) noexcept {
  if (fix.quality > 0 || std::isinf(range_error_m_)) {
    range_error_m_ = fix.quality == kRtkFixedQuality
                         ? kRtkFixedErrorM
                         : (fix.quality == kRtkFloatQuality ? kRtkFloatErrorM : kCodeErrorM);
  }
  least_range_error_m_ = std::min(least_range_error_m_, range_error_m_);
  const float hdop = fix.hdop > 0 ? std::min(fix.hdop, kMostHdop) : 1;
  if (good_hdop_ == 0 && fix.hdop > 0) good_hdop_ = hdop;
  const bool is_diluted = hdop > std::max(kOrdinaryHdop, kHdopRise * good_hdop_);
  const float held_s = std::min(dt_s, kRecentS);
  if (fix.hdop > 0 && !is_diluted) follow(good_hdop_, hdop, held_s, kUsualS);

  const bool was_degraded = is_degraded_;
  is_degraded_ = is_diluted || range_error_m_ > least_range_error_m_;
  if (is_degraded_ && !was_degraded) {
    rarity_ = std::max(1 - degraded_share_ * (1 / kOrdinaryShare), 0.0F);
    onset_jump_m_ = jump_m;
  }
  follow(degraded_share_, is_degraded_ ? 1.0F : 0.0F, held_s, seen_s_ + kRecentS);
  if (!is_degraded_) return 0;
  return std::max(rarity_ * kSigmasPerBound * range_error_m_ * hdop, kOnsetMargin * onset_jump_m_);
}

float Reception::error_rise_m() const noexcept {
  return std::max(error_m_ - kErrorChange * usual_error_m_, 0.0F);
}

void Reception::regain(float outage_s, float missed_m) noexcept {
  if (outage_s < kLeastOutageS) return;
  missed_return_m_ = std::max(missed_m, return_error_m() / 2);
  since_return_s_ = 0;
}

float Reception::return_error_m() const noexcept {
  return missed_return_m_ * std::max(1 - since_return_s_ / kPatchyS, 0.0F);
}

float Reception::live_widening() const noexcept {
  return std::max(widening(), since_return_s_ < kPatchyS ? kRealOutage : 1);
}

float Reception::widening() const noexcept {
  constexpr float kOrdinaryChange = 1.15F;  // One satellite in eight comes or goes.
  float worst = is_lost_ ? kRealOutage : 1;
  for (const Level& level : levels_) {
    if (level.usual > 0) worst = std::max(worst, level.recent / (kOrdinaryChange * level.usual));
  }
  return std::min(worst, 2.0F);
}

}  // namespace navmend::gnss
