#include "twin/particle_filter.hpp"

#include <algorithm>

namespace navmend::twin {
namespace {

constexpr int kParticles = 400;
constexpr double kHitSigmaM = 0.1;
constexpr double kReachM = 3 * kHitSigmaM;  // A return farther from any wall is clutter.
constexpr double kBestScore = 255;
constexpr std::uint8_t kUnknownScore = 0;  // Marks what the map lacks.
constexpr std::uint8_t kClutterScore = 1;

/// The log-likelihood of a return on a wall, over that of clutter. It is far below the 4.5 of three
/// sigmas, because the errors of a scan's returns are not independent.
constexpr double kGainPerReturn = 0.8;

}  // namespace

ParticleFilter::ParticleFilter(const OccupancyGrid& map, Random random)
    : width_(map.width),
      height_(map.height),
      cell_m_(map.cell_m),
      map_from_grid_(map.map_from_grid),
      scores_(map.cells.size()),
      random_(random) {
  std::transform(map.cells.begin(), map.cells.end(), scores_.begin(),
                 [](Cell cell) { return cell == Cell::kUnknown ? kUnknownScore : kClutterScore; });
  const int reach = static_cast<int>(kReachM / cell_m_);
  const auto spread_wall = [&](int column, int row) {
    for (int up = -reach; up <= reach; ++up) {
      for (int right = -reach; right <= reach; ++right) {
        const double nearness = 1 - (up * up + right * right) * square(cell_m_ / kReachM);
        if (nearness <= 0 || !map.contains(column + right, row + up)) continue;
        std::uint8_t& score = scores_[map.index(column + right, row + up)];
        score = std::max(score, static_cast<std::uint8_t>(kBestScore * nearness));
      }
    }
  };
  for (int row = 0; row < height_; ++row) {
    for (int column = 0; column < width_; ++column) {
      if (map.at(column, row) == Cell::kOccupied) spread_wall(column, row);
    }
  }
}

void ParticleFilter::reset(const Pose2& map_from_robot) {
  mean_ = map_from_grid_.inverse() * map_from_robot;
  particles_.clear();
  for (int i = 0; i < kParticles; ++i) {
    const Pose2 off{random_.normal(0, 0.1), random_.normal(0, 0.1), random_.normal(0, 0.03)};
    particles_.push_back({mean_ * off, 1.0 / kParticles});
  }
}

int ParticleFilter::score(const Pose2& pose, const std::vector<Point>& returns) const {
  const double cosine = std::cos(pose.yaw_rad) / cell_m_;
  const double sine = std::sin(pose.yaw_rad) / cell_m_;
  const Point place = Point(pose.x_m, pose.y_m) / cell_m_;
  int sum = 0;
  for (const Point& point : returns) {
    const double column = place.real() + cosine * point.real() - sine * point.imag();
    const double row = place.imag() + sine * point.real() + cosine * point.imag();
    const bool is_inside = column >= 0 && row >= 0 && column < width_ && row < height_;
    sum += is_inside ? scores_[static_cast<std::size_t>(row) * width_ + static_cast<int>(column)]
                     : kUnknownScore;
  }
  return sum;
}

Pose2 ParticleFilter::update(const Pose2& way, std::vector<Point> returns) {
  // Otherwise the part of the site that is mapped would attract the returns from the rest.
  const auto is_unmapped = [&](const Point& point) {
    return score(mean_ * way, {point}) == kUnknownScore;
  };
  returns.erase(std::remove_if(returns.begin(), returns.end(), is_unmapped), returns.end());

  const double way_m = way.distance_m();
  const double turn_rad = std::abs(way.yaw_rad);
  double total = 0;
  for (Particle& particle : particles_) {
    particle.pose =
        particle.pose * Pose2{random_.normal(way.x_m, 0.35 * way_m + 0.05 * turn_rad),
                              random_.normal(way.y_m, 0.1 * way_m + 0.05 * turn_rad),
                              random_.normal(way.yaw_rad, 0.05 * way_m + 0.1 * turn_rad)};
    total += particle.weight *=
        std::exp(kGainPerReturn * score(particle.pose, returns) / kBestScore);
  }

  Point place;
  Point heading;
  double squares = 0;
  for (auto& [pose, weight] : particles_) {
    weight /= total;
    place += weight * Point(pose.x_m, pose.y_m);
    heading += std::polar(weight, pose.yaw_rad);
    squares += square(weight);
  }
  if (1 / squares < kParticles / 2.0) resample();
  mean_ = {place.real(), place.imag(), std::arg(heading)};
  return map_from_grid_ * mean_;
}

// Systematic resampling: one draw places a comb of even teeth over the summed weights.
void ParticleFilter::resample() {
  std::vector<Particle> drawn;
  drawn.reserve(kParticles);
  double teeth = random_.uniform();
  for (const Particle& particle : particles_) {
    teeth += particle.weight * kParticles;
    drawn.resize(static_cast<std::size_t>(teeth), {particle.pose, 1.0 / kParticles});
  }
  particles_ = std::move(drawn);
}

}  // namespace navmend::twin
