#include "localization/likelihood_field.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace navmend::localization {
namespace {

/// Takes the scanner's points to a grid's cells.
struct ToCells {
  ToCells(const OccupancyGrid& grid, const Pose2& map_from_scanner) {
    const Pose2 pose = grid.map_from_grid.inverse() * map_from_scanner;
    turn = Point(std::polar(1 / grid.cell_m, pose.yaw_rad));
    origin = Point(std::complex(pose.x_m, pose.y_m) / grid.cell_m);
  }

  Point operator()(Point point) const {
    return origin + Point(turn.real() * point.real() - turn.imag() * point.imag(),
                          turn.imag() * point.real() + turn.real() * point.imag());
  }

  Point turn;
  Point origin;
};

float length_of(Point point) { return std::sqrt(std::norm(point)); }

}  // namespace

Points points_of(const Scan& scan, std::size_t most) {
  constexpr float kFarthestM = 30;
  std::vector<std::size_t> beams;
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    const float range_m = scan.measured_m(beam);
    if (range_m > 0 && range_m < kFarthestM) beams.push_back(beam);
  }
  Points points;
  const std::size_t count = std::min(most, beams.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t beam = beams[i * beams.size() / count];
    const auto angle_rad = static_cast<float>(scan.fan().angle_rad(beam));
    if (!std::isfinite(angle_rad)) return {};
    points.push_back(std::polar(scan.ranges_m[beam], scan.upside_down ? -angle_rad : angle_rad));
  }
  return points;
}

// Two passes of a chamfer distance transform (Borgefors, 1986), which errs by under 8%.
LikelihoodField::LikelihoodField(std::shared_ptr<const OccupancyGrid> grid)
    : grid_(std::move(grid)),
      width_(static_cast<float>(grid_->width)),
      height_(static_cast<float>(grid_->height)),
      distances_mm_(grid_->cells.size()) {
  std::transform(grid_->cells.begin(), grid_->cells.end(), distances_mm_.begin(),
                 [](Cell cell) { return cell == Cell::kOccupied ? 0 : kFarthestMm; });
  const auto straight = static_cast<int>(std::lround(std::min(1000 * grid_->cell_m, 1e4)));
  const auto diagonal = static_cast<int>(std::lround(std::sqrt(2.0) * straight));
  const int width = grid_->width;
  const int height = grid_->height;
  for (const int way : {1, -1}) {
    for (int row = way > 0 ? 0 : height - 1; row >= 0 && row < height; row += way) {
      for (int column = way > 0 ? 0 : width - 1; column >= 0 && column < width; column += way) {
        int least_mm = distances_mm_[grid_->index(column, row)];
        const auto from = [&](int other_column, int other_row, int step_mm) {
          if (!grid_->contains(other_column, other_row)) return;
          least_mm =
              std::min(least_mm, distances_mm_[grid_->index(other_column, other_row)] + step_mm);
        };
        from(column - way, row, straight);
        from(column, row - way, straight);
        from(column - 1, row - way, diagonal);
        from(column + 1, row - way, diagonal);
        distances_mm_[grid_->index(column, row)] = static_cast<std::uint16_t>(least_mm);
      }
    }
  }
}

LikelihoodField LikelihoodField::of_scan(const Points& points) {
  constexpr int kSide = 300;
  constexpr double kCellM = 0.08;
  constexpr float kJoinedCells = 4;  // Neighbours this close lie on one wall.
  auto grid = std::make_shared<OccupancyGrid>(
      OccupancyGrid{kSide, kSide, kCellM, {-kSide * kCellM / 2, -kSide * kCellM / 2, 0}, {}});
  grid->cells.assign(grid->index(0, kSide), Cell::kUnknown);
  const auto draw = [&grid](Point from, Point to, Cell cell) {
    const int steps = static_cast<int>(2 * length_of(to - from)) + 1;
    for (int step = 0; step <= steps; ++step) {
      const Point at = from + (to - from) * (static_cast<float>(step) / static_cast<float>(steps));
      const auto column = static_cast<int>(std::floor(at.real()));
      const auto row = static_cast<int>(std::floor(at.imag()));
      if (grid->contains(column, row)) grid->cells[grid->index(column, row)] = cell;
    }
  };
  const ToCells to_cells(*grid, {});
  for (const Point point : points) draw(to_cells.origin, to_cells(point), Cell::kFree);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point at = to_cells(points[i]);
    const Point before = i > 0 ? to_cells(points[i - 1]) : at;
    draw(length_of(at - before) < kJoinedCells ? before : at, at, Cell::kOccupied);
  }
  return LikelihoodField(std::move(grid));
}

bool LikelihoodField::passes_a_wall(Point from, Point to) const {
  constexpr float kClearanceM = 0.5F;  // Around the scanner, and before a wall that is met aslant.
  const auto cell_m = static_cast<float>(grid_->cell_m);
  const float length_m = length_of(to - from) * cell_m;
  for (float way_m = kClearanceM / 2; way_m < length_m - kClearanceM;) {
    const float free_m = distance_m(from + (to - from) * (way_m / length_m));
    if (free_m == 0) return true;
    way_m += std::max(0.9F * free_m - cell_m, 0.7F * cell_m);
  }
  return false;
}

Agreement LikelihoodField::compare(const Points& points, const Pose2& map_from_scanner) const {
  constexpr float kLeastToleranceM = 0.08F;
  constexpr float kToleranceShare = 0.01F;
  const float tolerance_m = std::max(kLeastToleranceM, 1.2F * static_cast<float>(grid_->cell_m));
  const ToCells to_cells(*grid_, map_from_scanner);
  Agreement agreement;
  for (const Point point : points) {
    const Point end = to_cells(point);
    ++agreement.returns;
    // A beam may graze a wall, or pass a table's legs that the map has closed up, and still hit.
    if (distance_m(end) <= tolerance_m + kToleranceShare * length_of(point)) {
      ++agreement.hits;
    } else if (passes_a_wall(to_cells.origin, end)) {
      ++agreement.through;
    } else if (end.real() >= 0 && end.imag() >= 0 && end.real() < width_ && end.imag() < height_ &&
               grid_->at(static_cast<int>(end.real()), static_cast<int>(end.imag())) ==
                   Cell::kFree) {
      ++agreement.early;
    }
  }
  return agreement;
}

Pose2 LikelihoodField::refine(const Points& points, const Pose2& start, double reach_m) const {
  constexpr int kIterations = 8;
  constexpr double kFinestM = 0.06;
  constexpr double kDamping = 2;  // In points' worth.
  constexpr double kLeverM = 3;
  const auto cell_m = static_cast<float>(grid_->cell_m);
  Pose2 in_grid = grid_->map_from_grid.inverse() * start;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const double scale_m = std::max(kFinestM, reach_m * std::pow(0.7, iteration));
    const ToCells to_cells(*grid_, grid_->map_from_grid * in_grid);
    Eigen::Matrix3d hessian =
        Eigen::Vector3d(kDamping, kDamping, kDamping * square(kLeverM)).asDiagonal();
    Eigen::Vector3d gradient = Eigen::Vector3d::Zero();
    for (const Point point : points) {
      const Point at = to_cells(point);
      // Between the four nearest cells' centres.
      const Point corner(std::floor(at.real() - 0.5F) + 0.5F, std::floor(at.imag() - 0.5F) + 0.5F);
      const Point share = at - corner;
      const float low = distance_m(corner);
      if (low > 3 * scale_m + cell_m) continue;
      const float right = distance_m(corner + Point(1, 0)) - low;
      const float up = distance_m(corner + Point(0, 1)) - low;
      const float twist = distance_m(corner + Point(1, 1)) - low - right - up;
      const double residual_m =
          low + right * share.real() + up * share.imag() + twist * share.real() * share.imag();
      const Point slope = Point(right + twist * share.imag(), up + twist * share.real()) / cell_m;
      if (std::norm(slope) > 4) continue;  // The map's edge.
      const Point lever = (at - to_cells.origin) * cell_m;
      const Eigen::Vector3d jacobian(slope.real(), slope.imag(),
                                     lever.real() * slope.imag() - lever.imag() * slope.real());
      const double weight = 1 / (1 + square(residual_m / scale_m));
      hessian += weight * jacobian * jacobian.transpose();
      gradient += weight * residual_m * jacobian;
    }
    const Eigen::Vector3d step = -hessian.ldlt().solve(gradient);
    in_grid = {in_grid.x_m + step.x(), in_grid.y_m + step.y(), in_grid.yaw_rad + step.z()};
    if (scale_m == kFinestM && step.head<2>().norm() + kLeverM * std::abs(step.z()) < 0.005) break;
  }
  return grid_->map_from_grid * in_grid;
}

}  // namespace navmend::localization
