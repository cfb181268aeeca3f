#include "twin/floor_plan.hpp"

#include <algorithm>
#include <functional>
#include <queue>

#include "navmend/base/error.hpp"

namespace navmend::twin {
namespace {

constexpr double kTileM = 0.1;
constexpr float kDiagonal = 1.41421356F;
constexpr double kLongestLegM = 60;  // Bounds the search for a route in a huge map.

}  // namespace

FloorPlan::FloorPlan(const OccupancyGrid& map) {
  const int cells = static_cast<int>(std::clamp(std::round(kTileM / map.cell_m), 1.0, 1e4));
  width_ = (map.width + cells - 1) / cells + 2;
  height_ = (map.height + cells - 1) / cells + 2;
  tile_m_ = cells * map.cell_m;
  map_from_tiles_ = map.map_from_grid * Pose2{-tile_m_, -tile_m_};

  // A tile is floor if it has a free cell and no occupied one: maps are speckled with unknown.
  room_m_.assign(static_cast<std::size_t>(width_) * height_, 0);
  for (const Cell kind : {Cell::kFree, Cell::kOccupied}) {
    for (int row = 0; row < map.height; ++row) {
      for (int column = 0; column < map.width; ++column) {
        if (map.at(column, row) != kind) continue;
        room_m_[(row / cells + 1) * width_ + column / cells + 1] = kind == Cell::kFree ? kInff : 0;
      }
    }
  }
  measure_room();

  std::vector<bool> seen(room_m_.size());
  for (int tile = 0; tile < width_ * height_; ++tile) {
    if (seen[tile] || room_m_[tile] < kRoomNeededM) continue;
    std::vector<int> area = area_around(tile, seen);
    if (area.size() > largest_area_.size()) largest_area_ = std::move(area);
  }
}

void FloorPlan::measure_room() {
  const auto side_m = static_cast<float>(tile_m_);
  const auto relax = [&](float* tile, std::ptrdiff_t ahead) {
    if (*tile == 0) return;
    const float* behind = tile - ahead * width_;
    *tile = std::min({*tile, std::min(tile[-ahead], behind[0]) + side_m,
                      std::min(behind[-1], behind[1]) + kDiagonal * side_m});
  };
  for (float& tile : room_m_) relax(&tile, 1);
  std::for_each(room_m_.rbegin(), room_m_.rend(), [&](float& tile) { relax(&tile, -1); });
}

std::vector<int> FloorPlan::area_around(int tile, std::vector<bool>& seen) const {
  std::vector<int> area = {tile};
  seen[tile] = true;
  for (std::size_t i = 0; i < area.size(); ++i) {
    for (const int step : {1, -1, width_, -width_}) {
      const int next = area[i] + step;
      if (seen[next] || room_m_[next] < kRoomNeededM) continue;
      seen[next] = true;
      area.push_back(next);
    }
  }
  return area;
}

int FloorPlan::tile_at(const Pose2& place) const {
  const Pose2 local = map_from_tiles_.inverse() * place;
  const auto index = [this](double along_m, int count) {
    return static_cast<int>(std::clamp(along_m / tile_m_, 0.0, count - 1.0));
  };
  return index(local.y_m, height_) * width_ + index(local.x_m, width_);
}

Pose2 FloorPlan::centre_of(int tile) const {
  const int row = tile / width_;
  return map_from_tiles_ * Pose2{(tile % width_ + 0.5) * tile_m_, (row + 0.5) * tile_m_};
}

double FloorPlan::room_m(const Pose2& place) const { return room_m_[tile_at(place)]; }

Pose2 FloorPlan::random_place(Random& random) const {
  if (largest_area_.empty()) throw Error("the map has no free floor that is 1 m wide");
  return centre_of(largest_area_[random.below(largest_area_.size())]);
}

Pose2 FloorPlan::place_away(const Pose2& from, double distance_m, Random& random) const {
  constexpr int kTries = 10'000;
  const auto miss_m = [&](const Pose2& place) {
    return std::abs(std::hypot(place.x_m - from.x_m, place.y_m - from.y_m) - distance_m);
  };
  Pose2 best = random_place(random);
  for (int i = 0; i < kTries; ++i) {
    const Pose2 place = random_place(random);
    if (miss_m(place) < miss_m(best)) best = place;
  }
  return {best.x_m, best.y_m, from.yaw_rad};
}

// Dijkstra's search spreads from the start, and the goal is any of the tiles that it reached.
std::vector<Pose2> FloorPlan::random_route(const Pose2& start, Random& random) const {
  using Entry = std::pair<float, int>;
  std::vector<float> cost(room_m_.size(), kInff);
  std::vector<int> came_from(room_m_.size(), -1);
  std::vector<int> reached;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const int first = tile_at(start);
  if (room_m_[first] > 0) open.emplace(cost[first] = 0, first);
  while (!open.empty() && open.top().first < kLongestLegM) {
    const auto [so_far, tile] = open.top();
    open.pop();
    if (so_far > cost[tile]) continue;
    if (room_m_[tile] >= kRoomNeededM) reached.push_back(tile);
    for (const int up : {-width_, 0, width_}) {
      for (const int right : {-1, 0, 1}) {
        const int next = tile + up + right;
        if (room_m_[next] < std::min<float>(kRoomNeededM, room_m_[tile])) continue;
        const float length_m =
            (up != 0 && right != 0 ? kDiagonal : 1) * static_cast<float>(tile_m_);
        const float total = so_far + length_m * (1 + 0.5F / square(room_m_[next]));
        if (total >= cost[next]) continue;
        open.emplace(cost[next] = total, next);
        came_from[next] = tile;
      }
    }
  }

  std::vector<Pose2> route;
  const int goal = reached.empty() ? first : reached[random.below(reached.size())];
  for (int tile = goal; tile >= 0; tile = came_from[tile]) route.push_back(centre_of(tile));
  std::reverse(route.begin(), route.end());
  return route;
}

}  // namespace navmend::twin
