#include "navmend/lidar/blind_sectors.hpp"

#include <algorithm>
#include <utility>

#include "lidar/blind_borders.hpp"

namespace navmend::lidar {
namespace {

/// Straight ahead stays empty on a straight drive, so a silence also needs a turn.
constexpr double kLeastTurnRad = radians(20);
constexpr double kSliverDeg = 3;
/// A followed wall as near as this would fill the beams this far to either side as well.
constexpr double kNearWallM = 0.6;
constexpr double kNearWallSpreadDeg = 30;

/// True without odometry, where the borders must do alone.
bool may_have_turned(const std::vector<Pose2>& viewpoints) {
  return viewpoints.empty() ||
         std::any_of(viewpoints.begin(), viewpoints.end(), [&](const Pose2& pose) {
           return std::abs(wrap_angle(pose.yaw_rad - viewpoints.front().yaw_rad)) >= kLeastTurnRad;
         });
}

/// A pole that the robot circles keeps its range and bearing too, but stays where it is.
bool is_circled(const StuckPiece& piece, const BeamHabits& habits) {
  const BlindTally& tally = habits.tally();
  const std::ptrdiff_t middle = (piece.first + piece.last) / 2;
  const double angle_rad = tally.fan().angle_rad(habits.beam(middle));
  const Pose2 echo =
      Pose2{0, 0, tally.is_upside_down() ? -angle_rad : angle_rad} * Pose2{habits[middle].echo_m};
  const auto travel_m = [&poses = tally.viewpoints()](const Pose2& point) {
    double furthest_m = 0;
    for (const Pose2& pose : poses) {
      furthest_m =
          std::max(furthest_m, ((poses.front() * point).inverse() * pose * point).distance_m());
    }
    return furthest_m;
  };
  return travel_m({}) > std::max(2 * travel_m(echo), echo.distance_m());
}

void mark_beams(std::ptrdiff_t first, std::ptrdiff_t last, const BeamHabits& habits,
                BeamMask& blind) {
  for (std::ptrdiff_t index = first; index <= last; ++index) blind[habits.beam(index)] = 1;
}

/// Marks the piece, with its fringes, if its own borders show it to be the body.
void mark_if_body(const StuckPiece& piece, const BeamHabits& habits, BeamMask& blind) {
  const PieceBorder before = border_of(piece, -1, habits);
  const PieceBorder after = border_of(piece, 1, habits);
  const auto [better, worse] = std::minmax(before.verdict, after.verdict);
  const bool could_be_scene =
      habits[piece.first].echoes()
          ? is_circled(piece, habits)
          : worse == PieceBorder::kSoft || !may_have_turned(habits.tally().viewpoints());
  if (better != PieceBorder::kSharp || could_be_scene) return;
  mark_beams(piece.first - before.fringe, piece.last + after.fringe, habits, blind);
}

bool is_blind_at(std::ptrdiff_t index, const BeamHabits& habits, const BeamMask& blind) {
  return habits.has(index) && blind[habits.beam(index)] != 0;
}

/// A piece with no border of its own is body too if it stands in front of a blind echo.
bool is_in_front_of_body(const StuckPiece& piece, const BeamHabits& habits, const BeamMask& blind) {
  const auto hides = [&](int side) {
    const std::ptrdiff_t next = piece.edge(side) + side;
    return is_blind_at(next, habits, blind) && habits[next].echoes() &&
           habits[piece.edge(side)].echo_m < habits[next].echo_m;
  };
  return hides(-1) || hides(1);
}

/// The stuck and grazing beams around a piece, if the body or the view's end shuts them in closely.
std::optional<StuckPiece> window_around(StuckPiece piece, const BeamHabits& habits,
                                        const BeamMask& blind) {
  const std::ptrdiff_t widest = 2 * habits.beams_in(kNearWallSpreadDeg);
  for (const int side : {-1, 1}) {
    std::ptrdiff_t& edge = side < 0 ? piece.first : piece.last;
    while (habits.has(edge + side) && !is_blind_at(edge + side, habits, blind)) {
      edge += side;
      if (!(habits[edge].stuck || habits[edge].grazes()) || piece.last - piece.first > widest)
        return std::nullopt;
    }
  }
  if (!habits.has(piece.first - 1) && !habits.has(piece.last + 1)) return std::nullopt;
  return piece;
}

/// Whether a window has the moving scene so close by that it shows neither a wall nor open space.
bool is_body_too(const StuckPiece& window, const BeamHabits& habits) {
  if (window.last - window.first < habits.beams_in(kSliverDeg)) return true;
  const bool turned = may_have_turned(habits.tally().viewpoints());
  for (std::ptrdiff_t index = window.first; index <= window.last; ++index) {
    if (habits[index].echoes() ? habits[index].echo_m > kNearWallM : !turned) return false;
  }
  const std::ptrdiff_t spread = habits.beams_in(kNearWallSpreadDeg);
  for (std::ptrdiff_t index = window.last - spread; index <= window.first + spread; ++index) {
    if (!habits.has(index) || habits[index].stuck || habits[index].grazes()) continue;
    if (shows_many_depths(habits.seen(index))) return true;
  }
  return false;
}

/// The beams that join the body through this piece, if any do.
std::optional<StuckPiece> joining(const StuckPiece& piece, const BeamHabits& habits,
                                  const BeamMask& blind) {
  if (is_in_front_of_body(piece, habits, blind)) return piece;
  const std::optional<StuckPiece> window = window_around(piece, habits, blind);
  return window && is_body_too(*window, habits) ? window : std::nullopt;
}

}  // namespace

void describe(BlindOptions& options, OptionTable& table) {
  table
      .add("max_body_range", options.max_body_m,
           "How far from the scanner, in metres, the body may echo")
      .within(0.05, 20);
}

BlindBeams find_blind_beams(const BlindTally& tally, const BlindOptions& options) {
  const BeamHabits habits(tally, options.max_body_m);
  const std::size_t count = tally.fan().count;
  BlindBeams found{BeamMask(count), BeamMask(count)};

  if (tally.views() >= BeamHabits::kLeastViews) {
    const std::vector<StuckPiece> pieces = habits.pieces();
    for (const StuckPiece& piece : pieces) mark_if_body(piece, habits, found.blind);
    for (bool grew = true; std::exchange(grew, false);) {
      for (const StuckPiece& piece : pieces) {
        if (found.blind[piece.first] != 0) continue;
        const std::optional<StuckPiece> joined = joining(piece, habits, found.blind);
        if (!joined) continue;
        mark_beams(joined->first, joined->last, habits, found.blind);
        grew = true;
      }
    }
  }
  for (std::size_t beam = 0; beam < count; ++beam) {
    found.doubtful[beam] =
        habits[static_cast<std::ptrdiff_t>(beam)].stuck && found.blind[beam] == 0;
  }
  return found;
}

}  // namespace navmend::lidar
