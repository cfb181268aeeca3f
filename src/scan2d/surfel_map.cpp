#include "navmend/scan2d/detail/surfel_map.hpp"

namespace navmend::scan2d {

SurfelMap::SurfelMap() : heads_(kSide * kSide, -1) {}

void SurfelMap::clear() {
  for (const Entry& entry : entries_) heads_[entry.cell] = -1;
  surfels_.clear();
  entries_.clear();
}

int SurfelMap::cell_of(Point at) {
  const float column = at.x * (1 / kCellM) + kSide / 2.0F;
  const float row = at.y * (1 / kCellM) + kSide / 2.0F;
  if (!(column >= 1 && row >= 1 && column < kSide - 1 && row < kSide - 1)) return -1;
  return static_cast<int>(row) * kSide + static_cast<int>(column);
}

void SurfelMap::add(const Surfel& surfel) {
  constexpr float kMergeM = 0.08F;
  const int cell = cell_of(surfel.at);
  if (cell < 0) return;
  for (int i = heads_[cell]; i >= 0; i = entries_[i].next) {
    Surfel& known = surfels_[i];
    const Point apart = surfel.at - known.at;
    if (dot(apart, apart) > square(kMergeM) || dot(known.normal, surfel.normal) < 0.3F) continue;
    const float share = 1 / ++entries_[i].count;
    known.at = known.at + share * apart;
    if (surfel.flat) {
      known.normal = unit(known.normal + (known.flat ? share : 1) * (surfel.normal - known.normal));
      known.flat = true;
    }
    return;
  }
  entries_.push_back({cell, heads_[cell], 1});
  heads_[cell] = static_cast<std::int32_t>(surfels_.size());
  surfels_.push_back(surfel);
}

void SurfelMap::add(const std::vector<TimedSurfel>& surfels, const Pose2& map_from_view) {
  const Rigid motion(map_from_view);
  for (const Surfel& surfel : surfels) add(moved(motion, surfel));
}

const Surfel* SurfelMap::nearest(const Surfel& to) const {
  const int cell = cell_of(to.at);
  if (cell < 0) return nullptr;
  const Surfel* best = nullptr;
  float least = square(1.5F * kCellM);
  const auto search = [&](int in) {
    for (int i = heads_[in]; i >= 0; i = entries_[i].next) {
      const Surfel& known = surfels_[i];
      const float apart = dot(known.at - to.at, known.at - to.at);
      if (apart < least && dot(known.normal, to.normal) > 0) {
        least = apart;
        best = &known;
      }
    }
  };
  search(cell);
  // One that is as close as surfels are to each other cannot be bettered by much.
  if (least < square(0.05F)) return best;
  for (const int step : {-1, 1, -kSide, kSide, -kSide - 1, -kSide + 1, kSide - 1, kSide + 1}) {
    search(cell + step);
  }
  return best;
}

}  // namespace navmend::scan2d
