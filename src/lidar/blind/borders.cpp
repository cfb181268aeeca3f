#include "lidar/blind/borders.hpp"

#include <algorithm>

namespace navmend::lidar {
namespace {

/// The free beams this near an edge are its neighbours. Edges are blurred by the beam's width, and
/// by body parts that sway.
constexpr double kNeighbourDeg = 8;
constexpr std::uint32_t kLeastNeighbourReturns = 8;
/// The far decile of what a moving scene gives is at least this many times the near one.
constexpr double kLeastDepthRatio = 1.25;

/// Past an echo's edge the usual range leaps, from one beam to the next, by more than even a
/// slanted wall's does.
constexpr double kLeastLeapM = 0.15;
constexpr double kLeastLeapRatio = 1.4;
/// A round part falls away by up to this much at the beam that grazes it.
constexpr double kFringeDepthM = 0.08;

/// Beside a silence, the best neighbour returns at least this many times as often as the silent
/// beams.
constexpr double kLeastContrast = 6;
/// A quarter of the returns next to it lie within this share of the scanner's reach.
constexpr double kWellWithinReach = 0.7;
/// The outline of something that the robot circles also borders a wide silence, but at one depth.
constexpr double kWideRunDeg = 60;
/// A beam this near it, with so few returns beside the best neighbour's, is mostly blocked.
constexpr double kDimmedDeg = 1;
constexpr double kDimmedShareOfNeighbour = 0.15;

PieceBorder echo_border(std::ptrdiff_t edge, int side,
                        const std::vector<std::ptrdiff_t>& neighbours, const FanStats& stats) {
  PieceBorder border;
  double level_m = stats[edge].echo_m;
  double echo_m = level_m;
  for (const std::ptrdiff_t index : neighbours) {
    const BeamStats& own = stats[index];
    if (own.grazes() && own.echo_m <= echo_m + kFringeDepthM) {
      border.fringe = std::abs(index - edge);
      level_m = echo_m = own.echo_m;
      continue;
    }
    const RangeCounts& seen = stats.seen(index);
    if (seen.returns_in() < kLeastNeighbourReturns) continue;
    const double usual_m = seen.quantile_m(0.5);
    if (usual_m >= std::max(level_m + kLeastLeapM, level_m * kLeastLeapRatio)) {
      if (shows_many_depths(seen)) border.kind = PieceBorder::kSharp;
      break;
    }
    level_m = usual_m;
  }
  // Without a leap behind them, beams that seem to graze the body may rest on a wall beside it.
  const std::ptrdiff_t next = edge + side * (border.fringe + 1);
  const bool ends_in_nothing = !stats.has(next) || (stats[next].steady && !stats[next].echoes());
  if (border.kind != PieceBorder::kSharp && !ends_in_nothing) border.fringe = 0;
  return border;
}

/// Whether the piece is part of a run of steady beams that is wide enough to be an open side.
bool is_in_wide_run(const SteadyPiece& piece, const FanStats& stats) {
  const std::ptrdiff_t wide = stats.beams_in(kWideRunDeg);
  const auto steady = [&stats](std::ptrdiff_t index) {
    return stats.has(index) && stats[index].steady;
  };
  SteadyPiece run = piece;
  while (run.last - run.first < wide && steady(run.first - 1)) --run.first;
  while (run.last - run.first < wide && steady(run.last + 1)) ++run.last;
  return run.last - run.first >= wide;
}

PieceBorder silent_border(const SteadyPiece& piece, const std::vector<std::ptrdiff_t>& neighbours,
                          const FanStats& stats) {
  double own_share = 1;
  for (std::ptrdiff_t index = piece.first; index <= piece.last; ++index) {
    own_share = std::min(own_share, stats[index].scene_share);
  }
  double best_share = 0;
  RangeCounts all;
  RangeCounts nearest;  // Open space is bordered by far returns, however near the later ones are.
  for (const std::ptrdiff_t index : neighbours) {
    best_share = std::max(best_share, stats[index].return_share());
    all.add(stats.seen(index));
    if (nearest.returns_in() < 2 * kLeastNeighbourReturns) nearest = all;
  }
  const auto views = static_cast<double>(stats.tally().views());
  if (best_share < std::max(kLeastNeighbourReturns / views, kLeastContrast * own_share) ||
      !shows_many_depths(is_in_wide_run(piece, stats) ? nearest : all) ||
      nearest.quantile_m(0.25) > kWellWithinReach * stats.reach_m()) {
    return {};
  }

  PieceBorder border{PieceBorder::kSharp};
  while (border.fringe < stats.beams_in(kDimmedDeg) &&
         stats[neighbours[border.fringe]].return_share() < kDimmedShareOfNeighbour * best_share) {
    ++border.fringe;
  }
  return border;
}

}  // namespace

bool shows_many_depths(const RangeCounts& seen) {
  return seen.returns_in() >= kLeastNeighbourReturns &&
         seen.quantile_m(0.9) >= kLeastDepthRatio * seen.quantile_m(0.1);
}

PieceBorder border_of(const SteadyPiece& piece, int side, const FanStats& stats) {
  const std::ptrdiff_t edge = piece.edge(side);
  const std::vector<std::ptrdiff_t> neighbours = stats.free_beyond(edge, side, kNeighbourDeg);
  PieceBorder border = stats[edge].echoes() ? echo_border(edge, side, neighbours, stats)
                                            : silent_border(piece, neighbours, stats);
  const bool cut_short =
      static_cast<std::ptrdiff_t>(neighbours.size()) < stats.beams_in(kNeighbourDeg);
  if (border.kind == PieceBorder::kSoft && cut_short) border.kind = PieceBorder::kClosed;
  return border;
}

}  // namespace navmend::lidar
