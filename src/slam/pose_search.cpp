#include "slam/pose_search.hpp"

#include <algorithm>
#include <array>

namespace navmend::slam {

using scan2d::Point;
using scan2d::Rigid;
using scan2d::separation_m;
using scan2d::Surfel;
using scan2d::SurfelMap;
using scan2d::TimedSurfel;

namespace {

constexpr float kSearchCellM = 0.1F;
constexpr int kWindow = 32;          ///< Cells along each side of the searched square.
constexpr int kFieldSide = 320;      ///< Cells; surfels up to 14 m away take part.
constexpr std::size_t kProbes = 80;  ///< Each adds up to 3 to a byte.

/// How close each cell is to a surface, from 0 to 3, around `centre`.
std::vector<std::uint8_t> closeness_field(const SurfelMap& map, Point centre) {
  constexpr std::uint8_t kStamp[3][3] = {{1, 2, 1}, {2, 3, 2}, {1, 2, 1}};
  std::vector<std::uint8_t> field(kFieldSide * kFieldSide);
  for (const Surfel& surfel : map.surfels()) {
    const Point cell = (1 / kSearchCellM) * (surfel.at - centre) +
                       Point{kFieldSide / 2.0F - 1, kFieldSide / 2.0F - 1};
    if (!(std::min(cell.x, cell.y) >= 0 && std::max(cell.x, cell.y) < kFieldSide - 2)) continue;
    std::uint8_t* corner = &field[static_cast<int>(cell.y) * kFieldSide + static_cast<int>(cell.x)];
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) {
        std::uint8_t& value = corner[row * kFieldSide + column];
        value = std::max(value, kStamp[row][column]);
      }
    }
  }
  return field;
}

using Votes = std::array<std::uint8_t, kWindow * kWindow>;

Votes vote(const std::vector<std::uint8_t>& field, const std::vector<TimedSurfel>& probes,
           double yaw_rad) {
  constexpr float kCorner = (kFieldSide - kWindow) / 2.0F;
  const Rigid turn({0, 0, yaw_rad});
  Votes votes{};
  for (const Surfel& probe : probes) {
    const Point cell = (1 / kSearchCellM) * turn(probe.at) + Point{kCorner, kCorner};
    if (!(std::min(cell.x, cell.y) >= 0 && std::max(cell.x, cell.y) < 2 * kCorner)) continue;
    const std::uint8_t* corner =
        &field[static_cast<int>(cell.y) * kFieldSide + static_cast<int>(cell.x)];
    for (int row = 0; row < kWindow; ++row) {
      for (int column = 0; column < kWindow; ++column) {
        votes[row * kWindow + column] += corner[row * kFieldSide + column];
      }
    }
  }
  return votes;
}

struct Peak {
  Pose2 pose;
  int votes;
};

/// Takes the best cell out of `votes`, with those around it.
Peak take_peak(Votes& votes, const Pose2& centre) {
  constexpr int kPeakCells = 3;
  std::uint8_t most = 0;
  for (const std::uint8_t count : votes) most = std::max(most, count);
  const auto best = static_cast<int>(std::find(votes.begin(), votes.end(), most) - votes.begin());
  const int row = best / kWindow;
  const int column = best % kWindow;
  for (int r = std::max(row - kPeakCells, 0); r <= std::min(row + kPeakCells, kWindow - 1); ++r) {
    std::fill(&votes[r * kWindow] + std::max(column - kPeakCells, 0),
              &votes[r * kWindow] + std::min(column + kPeakCells + 1, kWindow), 0);
  }
  return {{centre.x_m + (column - kWindow / 2.0) * kSearchCellM,
           centre.y_m + (row - kWindow / 2.0) * kSearchCellM, centre.yaw_rad},
          most};
}

}  // namespace

std::vector<Match> search_poses(const std::vector<TimedSurfel>& surfels, const SurfelMap& map,
                                const PosePrior& prior, double yaw_span_rad) {
  constexpr double kYawStepRad = 0.025;
  constexpr std::size_t kStarts = 4;
  constexpr double kDistinctM = 0.25;

  const std::vector<std::uint8_t> field = closeness_field(map, Rigid(prior.pose).shift);
  const std::vector<TimedSurfel> probes = sample_of(surfels, kProbes);
  const auto steps = static_cast<int>(std::min(yaw_span_rad, kPi) / kYawStepRad);
  std::vector<Peak> peaks;
  for (int step = -steps; step <= steps; ++step) {
    const Pose2 centre = prior.pose * Pose2{0, 0, step * kYawStepRad};
    Votes votes = vote(field, probes, centre.yaw_rad);
    peaks.push_back(take_peak(votes, centre));
    peaks.push_back(take_peak(votes, centre));
  }
  std::stable_sort(peaks.begin(), peaks.end(),
                   [](const Peak& a, const Peak& b) { return a.votes > b.votes; });

  std::vector<Pose2> starts;
  std::vector<Match> matches;
  for (const Peak& peak : peaks) {
    const auto is_tried = [&](const Pose2& start) {
      return separation_m(start, peak.pose) < kDistinctM;
    };
    if (std::any_of(starts.begin(), starts.end(), is_tried)) continue;
    starts.push_back(peak.pose);
    matches.push_back(align(surfels, map, prior, peak.pose));
    if (starts.size() == kStarts) break;
  }
  std::stable_sort(matches.begin(), matches.end(),
                   [](const Match& a, const Match& b) { return a.score > b.score; });
  const auto repeats_best = [best = matches[0].pose](const Match& match) {
    return separation_m(match.pose, best) < kDistinctM;
  };
  matches.erase(std::remove_if(matches.begin() + 1, matches.end(), repeats_best), matches.end());
  return matches;
}

}  // namespace navmend::slam
