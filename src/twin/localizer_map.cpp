#include "twin/localizer_map.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace navmend::twin {
namespace {

using Place = std::array<int, 2>;  ///< A column and a row.
using Piece = std::vector<Place>;

constexpr std::array<Place, 8> kAround = {
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

/// The occupied cells that hang together with this one. They become free in `map`.
Piece take_piece(OccupancyGrid& map, const Place& first) {
  Piece piece = {first};
  map.cells[map.index(first[0], first[1])] = Cell::kFree;
  for (std::size_t i = 0; i < piece.size(); ++i) {
    for (const auto& [right, up] : kAround) {
      const Place next = {piece[i][0] + right, piece[i][1] + up};
      if (map.at(next[0], next[1]) != Cell::kOccupied) continue;
      map.cells[map.index(next[0], next[1])] = Cell::kFree;
      piece.push_back(next);
    }
  }
  return piece;
}

/// What stands free, and is small enough to be pushed about.
std::vector<Piece> furniture_of(OccupancyGrid map) {
  constexpr double kLargestM = 4;
  std::vector<Piece> furniture;
  for (int row = 0; row < map.height; ++row) {
    for (int column = 0; column < map.width; ++column) {
      if (map.at(column, row) != Cell::kOccupied) continue;
      Piece piece = take_piece(map, {column, row});
      const auto is_near = [&](const Place& place) {
        return std::hypot(place[0] - column, place[1] - row) * map.cell_m < kLargestM;
      };
      if (std::all_of(piece.begin(), piece.end(), is_near)) furniture.push_back(std::move(piece));
    }
  }
  return furniture;
}

void move_furniture(OccupancyGrid& map, double share, Random& random) {
  std::vector<Piece> moved = furniture_of(map);
  random.shuffle(moved);
  moved.resize(std::lround(share * static_cast<double>(moved.size())));
  for (const Piece& piece : moved) {
    for (const auto& [column, row] : piece) map.cells[map.index(column, row)] = Cell::kFree;
  }
  for (const Piece& piece : moved) {
    const Pose2 direction{0, 0, random.uniform(-kPi, kPi)};
    const Pose2 shift = direction * Pose2{random.uniform(0.3, 1.5) / map.cell_m};
    for (auto [column, row] : piece) {
      column += static_cast<int>(shift.x_m);
      row += static_cast<int>(shift.y_m);
      if (map.contains(column, row)) map.cells[map.index(column, row)] = Cell::kOccupied;
    }
  }
}

void hollow_out(OccupancyGrid& map) {
  const OccupancyGrid solid = map;
  for (int row = 0; row < map.height; ++row) {
    for (int column = 0; column < map.width; ++column) {
      const auto is_solid = [&](const Place& step) {
        return solid.at(column + step[0], row + step[1]) == Cell::kOccupied;
      };
      if (is_solid({0, 0}) && std::all_of(kAround.begin(), kAround.end(), is_solid)) {
        map.cells[map.index(column, row)] = Cell::kUnknown;
      }
    }
  }
}

/// Forgets the first columns, until they have held this share of the floor.
void forget_end(OccupancyGrid& map, double share) {
  auto left = std::lround(
      share * static_cast<double>(std::count(map.cells.begin(), map.cells.end(), Cell::kFree)));
  for (int column = 0; column < map.width && left > 0; ++column) {
    for (int row = 0; row < map.height; ++row) {
      if (std::exchange(map.cells[map.index(column, row)], Cell::kUnknown) == Cell::kFree) --left;
    }
  }
}

}  // namespace

OccupancyGrid localizer_map(const OccupancyGrid& site, const LocalizerOptions& options,
                            Random random) {
  OccupancyGrid map = site;
  if (options.moved_furniture > 0) move_furniture(map, options.moved_furniture, random);
  hollow_out(map);
  forget_end(map, options.unmapped);
  return map;
}

}  // namespace navmend::twin
