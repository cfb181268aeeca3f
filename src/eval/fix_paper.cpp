#include "navmend/eval/detail/fix_paper.hpp"

#include <algorithm>
#include <chrono>

#include "eval/timing.hpp"

namespace navmend::eval {
namespace {

constexpr double kLossChance = 6.0 / 44;  // No two losses are neighbours, which makes it 6 in 50.
constexpr Duration kBreak = std::chrono::seconds(5);  // A longer outage empties the windows.

double distance_m(const gnss::FixStep& lost, const gnss::LinearMotion& line) {
  const float rise_m = lost.alt_m - line.alt_m;
  return std::hypot((lost.move_m - line.offset_m).norm(), std::isfinite(rise_m) ? rise_m : 0);
}

}  // namespace

PaperExperiment::PaperExperiment(int components, std::uint64_t seed) : random_(seed) {
  for (const int size : {10, 20, 30, 40}) {
    windows_.push_back({gnss::WindowPca(size, components), {size, 0, kNaN, kNaN, 0, 0, 0, 0}});
  }
}

void PaperExperiment::add(const Fix& fix) {
  if (fix.origin != Origin::kMeasured || !fix.has_position()) return;
  if (!plane_ || fix.time < last_ || fix.time - last_ > kBreak) {
    plane_.emplace(LatLon{fix.lat_deg, fix.lon_deg});
    known_ = 0;
  } else if (fix.time == last_) {
    return;
  }
  const gnss::Plane::Point spot = plane_->locate(fix);
  gnss::FixStep step;
  step.dt_s = known_ > 0 ? gnss::seconds(fix.time - last_) : 0;
  step.move_m = plane_->offset_m(spot);
  step.alt_m = static_cast<float>(fix.alt_m);
  last_ = fix.time;

  just_lost_ = known_ > 0 && !just_lost_ && random_.chance(kLossChance);
  for (Window& window : windows_) {
    if (!just_lost_) window.pca.add(step);
    if (just_lost_ && known_ >= window.sums.window - 1) recover(window, step);
  }
  if (just_lost_) return;
  plane_->move_base(spot);
  if (std::isfinite(step.alt_m)) last_alt_m_ = step.alt_m;
  known_ = std::min(known_ + 1, gnss::kMaxWindow);
}

void PaperExperiment::recover(Window& window, const gnss::FixStep& lost) const {
  gnss::WindowPca::Recovery recovery;
  const double took_s = seconds_of([&] { recovery = window.pca.recover(); });

  const double error_m = distance_m(lost, recovery.line);
  WindowScore& sums = window.sums;
  ++sums.count;
  sums.least_error_m = std::fmin(sums.least_error_m, error_m);
  sums.greatest_error_m = std::fmax(sums.greatest_error_m, error_m);
  sums.mean_error_m += error_m;
  sums.hold_error_m += distance_m(lost, {{}, {}, last_alt_m_, 0});
  sums.explained_variance += recovery.explained_variance;
  sums.time_us += 1e6 * took_s;
}

std::vector<WindowScore> PaperExperiment::scores() const {
  std::vector<WindowScore> scores;
  for (const Window& window : windows_) {
    if (window.sums.count == 0) continue;
    WindowScore& score = scores.emplace_back(window.sums);
    for (double* sum :
         {&score.mean_error_m, &score.hold_error_m, &score.explained_variance, &score.time_us}) {
      *sum /= static_cast<double>(score.count);
    }
  }
  return scores;
}

}  // namespace navmend::eval
