#include "navmend/slam/detail/prior_map.hpp"

#include <algorithm>

#include "slam/pose_search.hpp"

namespace navmend::slam {

using scan2d::distance_m;
using scan2d::GridCaster;
using scan2d::Point;
using scan2d::Rigid;
using scan2d::Surfel;
using scan2d::TimedSurfel;

namespace {

/// Mapping leaves unknown specks on the floor and along walls, which would stop every ray.
OccupancyGrid without_specks(OccupancyGrid grid) {
  constexpr int kSpeckCells = 2;
  for (int pass = 0; pass < kSpeckCells; ++pass) {
    std::vector<std::size_t> specks;
    for (int row = 0; row < grid.height; ++row) {
      for (int column = 0; column < grid.width; ++column) {
        const auto is_free = [&](int right, int up) {
          return grid.at(column + right, row + up) == Cell::kFree;
        };
        if (grid.cells[grid.index(column, row)] != Cell::kUnknown) continue;
        if (is_free(1, 0) || is_free(-1, 0) || is_free(0, 1) || is_free(0, -1)) {
          specks.push_back(grid.index(column, row));
        }
      }
    }
    for (const std::size_t speck : specks) grid.cells[speck] = Cell::kFree;
  }
  return grid;
}

/// The edge between a free cell and the occupied one beside it, facing the free cells around.
Surfel wall_between(const OccupancyGrid& grid, int column, int row, int to_column, int to_row) {
  constexpr int kAround = 2;
  const Point side{static_cast<float>(to_column), static_cast<float>(to_row)};
  Point open;
  for (int up = -kAround; up <= kAround; ++up) {
    for (int right = -kAround; right <= kAround; ++right) {
      // Only the near side of a thin wall counts.
      const Point away{static_cast<float>(right), static_cast<float>(up)};
      if (dot(away, side) >= 0 && grid.at(column + right, row + up) == Cell::kFree)
        open = open + away;
    }
  }
  const Point middle{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F};
  return {static_cast<float>(grid.cell_m) * (middle + 0.5F * side), unit(open), true};
}

std::vector<Surfel> walls_of(const OccupancyGrid& grid) {
  std::vector<Surfel> walls;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      if (grid.cells[grid.index(column, row)] != Cell::kOccupied) continue;
      for (const auto& [right, up] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        if (grid.at(column + right, row + up) != Cell::kFree) continue;
        walls.push_back(wall_between(grid, column, row, right, up));
      }
    }
  }
  std::stable_sort(walls.begin(), walls.end(),
                   [](const Surfel& a, const Surfel& b) { return a.at.y < b.at.y; });
  return walls;
}

}  // namespace

PriorMap::PriorMap(const OccupancyGrid& grid) : PriorMap(Cleaned{without_specks(grid)}) {}

PriorMap::PriorMap(const Cleaned& map)
    : caster_(map.grid), map_from_grid_(map.grid.map_from_grid), walls_(walls_of(map.grid)) {}

void PriorMap::gather_surroundings() {
  constexpr double kRegatherM = 4;
  constexpr float kRadiusM = 28;
  if (map_from_surroundings_ && distance_m(*map_from_surroundings_, pose_) < kRegatherM) return;
  const Pose2 in_grid = map_from_grid_.inverse() * pose_;
  map_from_surroundings_ = map_from_grid_ * Pose2{in_grid.x_m, in_grid.y_m, 0};
  const Point centre = Rigid(in_grid).shift;
  surroundings_.clear();
  auto wall = std::partition_point(walls_.begin(), walls_.end(), [&](const Surfel& surfel) {
    return surfel.at.y < centre.y - kRadiusM;
  });
  for (; wall != walls_.end() && wall->at.y < centre.y + kRadiusM; ++wall) {
    if (std::abs(wall->at.x - centre.x) > kRadiusM) continue;
    surroundings_.add({wall->at - centre, wall->normal, true});
  }
}

std::optional<Pose2> PriorMap::locate(const std::vector<TimedSurfel>& seen, const Pose2& step,
                                      const PoseCovariance& step_covariance) {
  constexpr std::size_t kSurfels = 200;
  constexpr double kKeepFit = 0.3;
  constexpr double kFindFit = 0.5;
  constexpr int kSearchEvery = 10;
  constexpr int kAveragedScans = 100;
  constexpr float kDeepestM = 0.1F;

  pose_ = pose_ * step;
  covariance_ = transformed(step.inverse(), covariance_) + step_covariance;
  gather_surroundings();
  std::vector<TimedSurfel> surfels = sample_of(seen, kSurfels);
  for (Surfel& surfel : surfels) surfel.at = surfel.at + depth_m_ * surfel.normal;
  const Pose2 guess = map_from_surroundings_->inverse() * pose_;

  Match match;
  if (scans_adrift_ == 0) {
    match = align(surfels, surroundings_, {guess, 0.02, 0.01}, guess);
  } else if (scans_adrift_ % kSearchEvery == 1) {
    match = search_poses(surfels, surroundings_, {guess, 0.5, 0.5}, kPi)[0];
  }
  if (match.fit < (scans_adrift_ == 0 ? kKeepFit : kFindFit)) {
    scans_adrift_ = scans_adrift_ % kSearchEvery + 1;
    return std::nullopt;
  }
  scans_adrift_ = 0;
  covariance_ = posterior_covariance(match, covariance_);
  scans_ = std::min(scans_ + 1, kAveragedScans);
  depth_m_ -= static_cast<float>(match.offset_m / (scans_ + 2));
  depth_m_ = std::clamp(depth_m_, -kDeepestM, kDeepestM);
  pose_ = *map_from_surroundings_ * match.pose;
  return pose_;
}

PriorMap::Hit PriorMap::cast(double x_m, double y_m, Point direction) const {
  constexpr float kUnderRobotM = 0.15F;  // What the map has that close is no longer there.
  const GridCaster::Hit hit = caster_.cast(x_m, y_m, direction.x, direction.y, kInf);
  // Beams meet walls at all angles, which on average lengthens their way into a cell by a third.
  const bool is_surface = hit.cell == Cell::kOccupied && hit.range_m > kUnderRobotM;
  return {hit.range_m + (is_surface ? 1.3F * depth_m_ : 0), is_surface};
}

}  // namespace navmend::slam
