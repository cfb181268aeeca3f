#include "localization/global_search.hpp"

#include <algorithm>

namespace navmend::localization {
namespace {

constexpr double kStepM = 0.3;
constexpr int kHeadings = 90;
constexpr std::size_t kCoarsePoints = 32;
constexpr float kCoarseReachM = 10;  // Further points would need finer headings.
constexpr float kMissM = 0.5F;       // What a point costs at most.
constexpr std::size_t kRefinedPerSlice = 12;

bool is_same_place(const Pose2& a, const Pose2& b) {
  const Pose2 apart = a.inverse() * b;
  return apart.distance_m() < 0.7 && std::abs(apart.yaw_rad) < 0.4;
}

}  // namespace

GlobalSearch::GlobalSearch(const LikelihoodField& field, Points points, const Pose2& guess)
    : field_(field), points_(std::move(points)) {
  const OccupancyGrid& grid = field.grid();
  Points near;
  std::copy_if(points_.begin(), points_.end(), std::back_inserter(near),
               [](Point point) { return std::abs(point) < kCoarseReachM; });
  if (near.size() < kCoarsePoints) near = points_;
  coarse_count_ = std::min(kCoarsePoints, near.size());
  for (int heading = 0; heading < kHeadings; ++heading) {
    const Point turn(std::polar(1 / grid.cell_m, heading * 2 * kPi / kHeadings));
    for (std::size_t i = 0; i < coarse_count_; ++i) {
      // Scattered over the scan, so that a wrong pose shows after a few.
      const std::size_t place = coarse_count_ == kCoarsePoints ? i * 13 % kCoarsePoints : i;
      turned_.push_back(turn * near[place * near.size() / coarse_count_]);
    }
  }
  const Pose2 in_grid = grid.map_from_grid.inverse() * guess;
  const double x = std::clamp(in_grid.x_m / grid.cell_m, 0.0, static_cast<double>(grid.width));
  const double y = std::clamp(in_grid.y_m / grid.cell_m, 0.0, static_cast<double>(grid.height));
  centre_ = Point(std::complex(x, y));
  last_ring_ =
      static_cast<int>(std::max({x, y, grid.width - x, grid.height - y}) * grid.cell_m / kStepM);
}

bool GlobalSearch::advance() {
  constexpr int kPositionsPerSlice = 1000;
  constexpr int kCellsPerSlice = 100'000;
  constexpr double kConvincingFit = 0.85;
  const OccupancyGrid& grid = field_.grid();
  const bool is_first = ring_ == 0;
  std::vector<Candidate> kept;
  int positions = 0;
  for (int cells = 0;
       ring_ <= last_ring_ && positions < kPositionsPerSlice && cells < kCellsPerSlice; ++cells) {
    const int side = std::max(2 * ring_, 1);
    Point offset(static_cast<float>(ring_), static_cast<float>(along_ring_ % side - ring_));
    for (int turn = along_ring_ / side; turn > 0; --turn) offset = {-offset.imag(), offset.real()};
    if (++along_ring_ >= 8 * ring_) {
      ++ring_;
      along_ring_ = 0;
    }
    const Point at = centre_ + offset * static_cast<float>(kStepM / grid.cell_m);
    if (grid.at(static_cast<int>(at.real()), static_cast<int>(at.imag())) != Cell::kFree) continue;
    try_position(at, kept);
    ++positions;
  }
  for (const Candidate& candidate : kept) consider(candidate);
  return ring_ <= last_ring_ && !(is_first && best_.fit >= kConvincingFit && is_unique());
}

void GlobalSearch::try_position(Point at, std::vector<Candidate>& kept) const {
  const float useless_m = 0.6F * kMissM * static_cast<float>(coarse_count_);
  Candidate best{kept.size() < kRefinedPerSlice ? useless_m : kept.back().cost_m, at, -1};
  for (int heading = 0; heading < kHeadings; ++heading) {
    const Point* points = &turned_[heading * coarse_count_];
    float cost_m = 0;
    for (std::size_t i = 0; i < coarse_count_ && cost_m < best.cost_m; ++i) {
      cost_m += std::min(field_.distance_m(at + points[i]), kMissM);
    }
    if (cost_m < best.cost_m) best = {cost_m, at, heading};
  }
  if (best.heading < 0) return;
  const auto is_cheaper = [](const Candidate& a, const Candidate& b) {
    return a.cost_m < b.cost_m;
  };
  kept.insert(std::upper_bound(kept.begin(), kept.end(), best, is_cheaper), best);
  if (kept.size() > kRefinedPerSlice) kept.pop_back();
}

void GlobalSearch::consider(const Candidate& candidate) {
  const OccupancyGrid& grid = field_.grid();
  const Pose2 start = grid.map_from_grid * Pose2{candidate.at.real() * grid.cell_m,
                                                 candidate.at.imag() * grid.cell_m,
                                                 candidate.heading * 2 * kPi / kHeadings};
  const Pose2 pose = field_.refine(points_, start, kStepM);
  // Returns in unknown space count against a place here, or the map's rim would fit any scan.
  const Agreement agreement = field_.compare(points_, pose);
  const Place place{pose, agreement.hits / std::max<double>(agreement.returns, 1)};
  if (!is_same_place(place.map_from_scanner, best_.map_from_scanner)) {
    rival_fit_ = std::max(rival_fit_, std::min(place.fit, best_.fit));
  }
  if (place.fit > best_.fit) best_ = place;
}

bool GlobalSearch::is_unique() const {
  constexpr double kLeastLead = 0.07;
  return best_.fit >= rival_fit_ + kLeastLead;
}

}  // namespace navmend::localization
