#include "lidar/blind/echo_learner.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace navmend::lidar {
namespace {

constexpr std::size_t kScansAtRest = 5;
constexpr std::size_t kViewsToConfirm = 30;

Body bands_of_existing(std::vector<BeamEcho> echoes, const BeamFan& fan) {
  echoes.erase(std::remove_if(echoes.begin(), echoes.end(), std::not_fn(&BeamEcho::exists)),
               echoes.end());
  return bands_of(echoes, fan);
}

}  // namespace

std::optional<Body> EchoLearner::add(const BeamFan& fan, const Ranges& ranges_m, bool is_view) {
  if (beams_.empty()) {
    beams_ = beams_in(sector_, fan);
    echoes_.resize(beams_.size());
  }
  if (!is_view && has_moved_) return std::nullopt;
  Ranges own_m;
  own_m.reserve(beams_.size());
  for (const std::size_t beam : beams_) own_m.push_back(ranges_m[beam]);
  if (is_view) views_.push_back(own_m);
  if (views_.size() == kViewsToConfirm) return learn_from_views(fan);
  if (has_moved_) return std::nullopt;
  scans_.push_back(std::move(own_m));
  return scans_.size() == kScansAtRest ? learn_at_rest(fan) : std::nullopt;
}

std::vector<BeamEcho> EchoLearner::fit(const std::vector<Ranges>& scans) const {
  constexpr float kLeastPurity = 0.8F;
  std::vector<BeamEcho> echoes;
  echoes.reserve(beams_.size());
  for (std::size_t i = 0; i < beams_.size(); ++i) {
    const BeamEcho echo = fit_echo(scans, i, max_body_m_);
    echoes.push_back(echo.purity >= kLeastPurity ? echo : BeamEcho{});
  }
  return echoes;
}

std::optional<Body> EchoLearner::learn_at_rest(const BeamFan& fan) {
  constexpr float kToleranceM = 0.05F;  // A few scans do not show the noise.
  constexpr float kToleranceShare = 0.03F;
  bool has_changed = false;
  const std::vector<BeamEcho> latest = fit(std::exchange(scans_, {}));
  for (std::size_t i = 0; i < latest.size(); ++i) {
    BeamEcho& known = echoes_[i];
    const float range_m = latest[i].range_m;
    if (!latest[i].exists() || (known.exists() && range_m <= known.range_m + known.tolerance_m)) {
      continue;
    }
    known = {beams_[i], range_m, kToleranceM + kToleranceShare * range_m};
    has_changed = true;
  }
  if (!has_changed) return std::nullopt;
  Body body = bands_of_existing(echoes_, fan);
  for (EchoBand& band : body) band.farthest_m = kInff;
  return body;
}

std::optional<Body> EchoLearner::learn_from_views(const BeamFan& fan) {
  const std::vector<Ranges> views = std::exchange(views_, {});
  std::vector<BeamEcho> latest = fit(views);
  for (auto first = latest.begin(); first != latest.end();) {
    const auto last = std::adjacent_find(first, latest.end(), [](BeamEcho a, BeamEcho b) {
      return !is_one_surface(a.range_m, b.range_m);
    });
    const auto end = last == latest.end() ? last : last + 1;
    if (sways(views, {first, end})) std::fill(first, end, BeamEcho{});
    first = end;
  }

  // An echo that has gone is kept, so that the scene in its place is known for what it is.
  bool has_changed = !std::exchange(has_moved_, true);
  if (has_changed) echoes_.assign(beams_.size(), {});
  for (std::size_t i = 0; i < latest.size(); ++i) {
    BeamEcho& known = echoes_[i];
    if (!latest[i].exists() ||
        std::abs(latest[i].range_m - known.range_m) <= known.tolerance_m / 2) {
      continue;
    }
    known = latest[i];
    known.beam = beams_[i];
    has_changed = true;
  }
  if (!has_changed) return std::nullopt;
  return bands_of_existing(echoes_, fan);
}

}  // namespace navmend::lidar
