#include "lidar/blind/echo_fit.hpp"

#include <algorithm>
#include <bitset>

namespace navmend::lidar {
namespace {

/// How far from the commonest range a return still counts towards an echo.
constexpr float kGatherM = 0.12F;
constexpr float kMadToSigma = 1.4826F;

float quantile_of(std::vector<float>& values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

/// The standard deviation about zero, by the median absolute deviation.
float robust_sigma(std::vector<float> offsets) {
  for (float& offset : offsets) offset = std::abs(offset);
  return kMadToSigma * quantile_of(offsets, 0.5);
}

/// The median of the densest stretch of these values.
float mode_of(std::vector<float> ranges_m) {
  std::sort(ranges_m.begin(), ranges_m.end());
  std::size_t most = 0;
  float mode_m = 0;
  for (std::size_t first = 0, end = 0; first < ranges_m.size(); ++first) {
    while (end < ranges_m.size() && ranges_m[end] <= ranges_m[first] + kGatherM) ++end;
    if (end - first <= most) continue;
    most = end - first;
    mode_m = ranges_m[(first + end) / 2];
  }
  return mode_m;
}

/// Whether the median offset of these beams varies by more than their noise explains.
bool moves_together(const std::vector<Ranges>& scans, const std::vector<BeamEcho>& echoes) {
  constexpr std::size_t kLeastBeams = 3;
  constexpr std::size_t kLeastScans = 8;
  constexpr float kFollowedM = 0.25F;
  constexpr float kRigidM = 0.012F;  // Scanners drift by about a centimetre as they warm up.
  constexpr float kRigidShare = 0.008F;
  constexpr float kDecilesToSigma = 1 / 2.563F;
  constexpr double kLowerMedian = 0.499;    // The mixed returns at a part's edges lie beyond it.
  constexpr float kMedianVariance = 1.57F;  // Of a median, over that of a mean.

  std::vector<float> common_m;  // For each scan: how far all beams have moved.
  std::vector<float> noise_m;
  std::vector<float> offsets_m;
  float farther_m2 = 0;
  for (const Ranges& ranges_m : scans) {
    offsets_m.clear();
    for (const BeamEcho& echo : echoes) {
      const float offset_m = ranges_m[echo.beam] - echo.range_m;
      if (std::abs(offset_m) <= kFollowedM) offsets_m.push_back(offset_m);
    }
    if (offsets_m.size() < std::max(kLeastBeams, echoes.size() / 2)) continue;
    const float median_m = common_m.emplace_back(quantile_of(offsets_m, kLowerMedian));
    farther_m2 += median_m > 0 ? median_m * median_m : 0;
    for (const float offset_m : offsets_m) {
      if (offset_m != median_m) noise_m.push_back(offset_m - median_m);
    }
  }
  if (common_m.size() < kLeastScans) return false;

  // A passer-by only shortens ranges, so a rare motion counts only by its far side.
  const float usual_m = kDecilesToSigma * (quantile_of(common_m, 0.9) - quantile_of(common_m, 0.1));
  const float total_m2 =
      std::max(usual_m * usual_m, 2 * farther_m2 / static_cast<float>(common_m.size()));
  const float beam_m = noise_m.empty() ? 0 : robust_sigma(std::move(noise_m));
  const float by_noise_m2 = kMedianVariance * beam_m * beam_m / static_cast<float>(echoes.size());
  const float range_m = echoes[echoes.size() / 2].range_m;
  const float rigid_m = std::max(kRigidM, std::isfinite(range_m) ? kRigidShare * range_m : 0);
  return total_m2 > rigid_m * rigid_m + 2 * by_noise_m2;
}

}  // namespace

BeamEcho fit_echo(const std::vector<Ranges>& scans, std::size_t beam, double max_body_m) {
  constexpr std::size_t kLeastEchoes = 4;
  constexpr float kLeastToleranceM = 0.035F;
  constexpr float kToleranceShare = 0.02F;
  constexpr float kToleranceSigmas = 4.5F;
  std::vector<float> near_m;
  float returns = 0;
  float measured = 0;
  for (const Ranges& ranges_m : scans) {
    if (ranges_m[beam] <= max_body_m) near_m.push_back(std::max(ranges_m[beam], 0.0F));
    measured += std::isnan(ranges_m[beam]) ? 0 : 1;
    returns += ranges_m[beam] < kInff ? 1 : 0;
  }
  if (near_m.size() < kLeastEchoes) return {beam};

  const float mode_m = mode_of(std::move(near_m));
  std::vector<float> offsets_m;
  std::bitset<4> quarters;
  for (std::size_t i = 0; i < scans.size(); ++i) {
    const float offset_m = std::max(scans[i][beam], 0.0F) - mode_m;
    if (!(std::abs(offset_m) <= kGatherM)) continue;
    offsets_m.push_back(offset_m);
    quarters.set(i * quarters.size() / scans.size());
  }
  const auto count = static_cast<float>(offsets_m.size());
  const float share = count / measured;
  const float purity = count / returns;
  const bool recurs = quarters.count() >= 3 && share >= 0.15F;  // As a dark part's echo does.
  if (offsets_m.size() < kLeastEchoes || (share < 0.5F && !recurs)) return {beam};
  const float noise_m = std::min(kToleranceSigmas * robust_sigma(std::move(offsets_m)), kGatherM);
  return {beam, mode_m, std::max({kLeastToleranceM, kToleranceShare * mode_m, noise_m}), share,
          purity};
}

bool sways(const std::vector<Ranges>& scans, const std::vector<BeamEcho>& echoes) {
  // Nobody is followed this closely, and a part so near may well shake or settle.
  constexpr float kNearestFollowedM = 0.35F;
  const auto is_far = [](const BeamEcho& echo) {
    return echo.exists() && echo.range_m > kNearestFollowedM;
  };
  if (std::none_of(echoes.begin(), echoes.end(), is_far)) return false;
  // Something that turns or steps aside moves its two flanks in opposite ways.
  const auto third = static_cast<std::ptrdiff_t>(echoes.size() / 3);
  return moves_together(scans, echoes) ||
         moves_together(scans, {echoes.begin(), echoes.begin() + third}) ||
         moves_together(scans, {echoes.end() - third, echoes.end()});
}

bool is_one_surface(float a_m, float b_m) {
  constexpr float kStepM = 0.1F;
  constexpr float kStepShare = 0.15F;
  return a_m == b_m || std::abs(a_m - b_m) <= std::max(kStepM, kStepShare * std::min(a_m, b_m));
}

Body bands_of(const std::vector<BeamEcho>& echoes, const BeamFan& fan) {
  constexpr float kSlackM = 0.03F;  // By which a band may be wider than a single beam needs.
  const double half_step_rad = std::abs(fan.step_rad) / 2;
  const auto to_mm = [](float range_m) { return std::round(range_m * 1000) / 1000; };
  Body body;
  for (std::size_t i = 0; i < echoes.size(); ++i) {
    const BeamEcho& echo = echoes[i];
    const double angle_rad = fan.angle_rad(echo.beam);
    const EchoBand own{{degrees(wrap_angle(angle_rad - half_step_rad)),
                        degrees(wrap_angle(angle_rad + half_step_rad))},
                       to_mm(std::max(echo.range_m - echo.tolerance_m, 0.0F)),
                       to_mm(echo.range_m + echo.tolerance_m)};
    if (i > 0 &&
        std::abs(wrap_angle(angle_rad - fan.angle_rad(echoes[i - 1].beam))) < 3 * half_step_rad) {
      EchoBand& last = body.back();
      const EchoBand both{{last.sector.start_deg, own.sector.end_deg},
                          std::min(last.nearest_m, own.nearest_m),
                          std::max(last.farthest_m, own.farthest_m)};
      const bool fits = both.farthest_m - both.nearest_m <= 2 * echo.tolerance_m + kSlackM;
      if ((both.is_silent() || fits) && last.sector.width_deg() < 180) {
        last = both;
        continue;
      }
    }
    body.push_back(own);
  }
  return body;
}

double offset_in(const Sector& sector, double angle_deg) {
  constexpr double kRoundingDeg = 1e-3;
  const double offset_deg = angle_deg - sector.start_deg;
  return offset_deg - 360 * std::floor((offset_deg + kRoundingDeg) / 360);
}

std::vector<std::size_t> beams_in(const Sector& sector, const BeamFan& fan) {
  std::vector<std::size_t> beams;
  for (std::size_t beam = 0; beam < fan.count; ++beam) {
    if (sector.contains(degrees(fan.angle_rad(beam)))) beams.push_back(beam);
  }
  std::stable_sort(beams.begin(), beams.end(), [&](std::size_t a, std::size_t b) {
    return offset_in(sector, degrees(fan.angle_rad(a))) <
           offset_in(sector, degrees(fan.angle_rad(b)));
  });
  return beams;
}

}  // namespace navmend::lidar
