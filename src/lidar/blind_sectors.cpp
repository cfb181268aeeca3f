#include "navmend/lidar/blind_sectors.hpp"

#include <algorithm>

#include "lidar/blind_habit.hpp"

namespace navmend::lidar {
namespace {

constexpr std::size_t kLeastViews = 15;

/// A stuck beam sees the scene in at most this share of views, and of all scans.
constexpr double kStuckSceneShare = 0.03;
constexpr double kStuckSceneShareOfScans = 0.1;
/// A beam that grazes the body gives its echo this often, and a blend with the scene otherwise.
constexpr double kGrazingEchoShare = 0.4;
/// Such beams, and those too dimmed to return, reach this far from the stuck ones.
constexpr double kFringeDeg = 1;
constexpr double kDimmedShareOfWitness = 0.15;
/// A run of stuck beams is two things where its range steps by more than this.
constexpr double kDepthStepM = 0.08;
constexpr double kSliverDeg = 3;

/// The beams this near an edge are its witnesses. A body's edge is blurred by the beam's width.
constexpr double kEchoWitnessDeg = 3;
constexpr double kSilentWitnessDeg = 8;
constexpr std::uint32_t kLeastWitnessReturns = 8;
/// Witnesses see at least this many times as much of the scene as the stuck beams.
constexpr double kLeastContrast = 6;
/// The far decile of what they see is at least this many times the near one.
constexpr double kLeastDepthRatio = 1.25;
/// Beside an echo, three quarters of it lies this much further away than the echo.
constexpr double kLeastGapM = 0.15;
/// Beside a silence, a quarter of it lies within this share of the scanner's reach.
constexpr double kWellWithinReach = 0.7;
/// Straight ahead stays empty on a straight drive, so a silence also needs a turn.
constexpr double kLeastTurnRad = radians(20);

enum class Border : std::uint8_t {
  kSharp,   ///< The scene moves past right beside it.
  kSoft,    ///< Its neighbours are free, but do not show that.
  kClosed,  ///< The end of the view, or another stuck piece.
};

/// Neighbouring stuck beams at one depth. `last` may count past the seam of a full turn.
struct StuckPiece {
  std::ptrdiff_t first;
  std::ptrdiff_t last;
  bool echoes;
};

class BlindFinder {
 public:
  BlindFinder(const BlindTally& tally, const BlindOptions& options)
      : tally_(tally), count_(static_cast<std::ptrdiff_t>(tally.fan().count)) {
    RangeCounts all;
    for (std::ptrdiff_t beam = 0; beam < count_; ++beam) {
      const BeamHabit in_scans = habit_of(tally.in_scans()[beam], options.max_body_m);
      const BeamHabit in_views = habit_of(tally.in_views()[beam], options.max_body_m);
      const bool has_views = tally.views() >= kLeastViews;
      habits_.push_back(has_views ? in_views : in_scans);
      stuck_.push_back(habits_.back().scene_share <= kStuckSceneShare &&
                       in_scans.scene_share <= kStuckSceneShareOfScans);
      add_returns(all, tally.in_scans()[beam]);
    }
    reach_m_ = range_quantile_m(all, 0.999);
    add_thin_posts();
  }

  [[nodiscard]] BlindBeams find() const {
    BlindBeams found{BeamMask(count_), stuck_};
    const std::vector<StuckPiece> pieces = stuck_pieces();
    for (const StuckPiece& piece : pieces) {
      if (tally_.views() >= kLeastViews && shows_body(piece)) mark(piece, found.blind);
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (const StuckPiece& piece : pieces) {
        if (found.blind[*at(piece.first)] == 0 && joins_body(piece, found.blind)) {
          mark(piece, found.blind);
          grew = true;
        }
      }
    }
    const BeamMask cores = found.blind;
    for (const StuckPiece& piece : pieces) {
      if (cores[*at(piece.first)] == 0) continue;
      add_fringe(piece.first, -1, found.blind);
      add_fringe(piece.last, 1, found.blind);
    }
    for (std::ptrdiff_t beam = 0; beam < count_; ++beam) found.doubtful[beam] &= ~found.blind[beam];
    return found;
  }

 private:
  /// The beam that an index stands for; none past the end of a view that is not a full turn.
  [[nodiscard]] std::optional<std::ptrdiff_t> at(std::ptrdiff_t index) const {
    if (index >= 0 && index < count_) return index;
    if (!tally_.fan().is_full_turn()) return std::nullopt;
    return (index % count_ + count_) % count_;
  }

  [[nodiscard]] std::ptrdiff_t beams_in(double angle_deg) const {
    const double beams = radians(angle_deg) / std::abs(tally_.fan().step_rad) + 0.01;
    return static_cast<std::ptrdiff_t>(std::clamp(beams, 1.0, static_cast<double>(count_)));
  }

  [[nodiscard]] bool grazes(std::ptrdiff_t index) const {
    return at(index) && habits_[*at(index)].echo_share >= kGrazingEchoShare;
  }

  /// A post may be so thin that every beam on it grazes.
  void add_thin_posts() {
    for (std::ptrdiff_t first = 0; first < count_; ++first) {
      if (!grazes(first) || grazes(first - 1)) continue;
      std::ptrdiff_t end = first;
      while (end - first < count_ && grazes(end) && stuck_[*at(end)] == 0) ++end;
      if (grazes(end) || end - first > 2 * beams_in(kFringeDeg)) continue;
      for (std::ptrdiff_t index = first; index < end; ++index) stuck_[*at(index)] = 1;
    }
  }

  [[nodiscard]] bool same_piece(std::ptrdiff_t index, std::ptrdiff_t next) const {
    if (!at(index) || !at(next) || stuck_[*at(index)] == 0 || stuck_[*at(next)] == 0) return false;
    const double a_m = habits_[*at(index)].echo_m;
    const double b_m = habits_[*at(next)].echo_m;
    return a_m == b_m || std::abs(a_m - b_m) <= kDepthStepM;
  }

  [[nodiscard]] std::vector<StuckPiece> stuck_pieces() const {
    std::vector<StuckPiece> pieces;
    for (std::ptrdiff_t first = 0; first < count_; ++first) {
      if (stuck_[first] == 0 || same_piece(first - 1, first)) continue;
      std::ptrdiff_t last = first;
      while (same_piece(last, last + 1)) ++last;
      pieces.push_back({first, last, habits_[first].echoes()});
    }
    return pieces;
  }

  /// The free beams beyond `edge`, from the nearest on, up to the next stuck one.
  [[nodiscard]] std::vector<std::ptrdiff_t> witnesses(std::ptrdiff_t edge, int side,
                                                      double within_deg) const {
    std::vector<std::ptrdiff_t> beams;
    for (std::ptrdiff_t i = 1; i <= std::max<std::ptrdiff_t>(beams_in(within_deg), 2); ++i) {
      const std::optional<std::ptrdiff_t> beam = at(edge + side * i);
      if (!beam || stuck_[*beam] != 0) break;
      beams.push_back(*beam);
    }
    return beams;
  }

  [[nodiscard]] double best_scene_share(const std::vector<std::ptrdiff_t>& beams) const {
    double best = 0;
    for (const std::ptrdiff_t beam : beams) {
      best = std::max(best, habits_[beam].scene_share + habits_[beam].echo_share);
    }
    return best;
  }

  [[nodiscard]] static bool sees_many_depths(const RangeCounts& seen) {
    return seen.returns_in() >= kLeastWitnessReturns &&
           range_quantile_m(seen, 0.9) >= kLeastDepthRatio * range_quantile_m(seen, 0.1);
  }

  [[nodiscard]] Border echo_border(std::ptrdiff_t edge, int side) const {
    const std::vector<std::ptrdiff_t> beams = witnesses(edge, side, kEchoWitnessDeg);
    if (beams.empty()) return Border::kClosed;
    const double behind_m = habits_[*at(edge)].echo_m + kLeastGapM;
    const bool sharp = std::any_of(beams.begin(), beams.end(), [&](std::ptrdiff_t beam) {
      const RangeCounts& seen = tally_.in_views()[beam];
      return sees_many_depths(seen) && range_quantile_m(seen, 0.25) >= behind_m;
    });
    return sharp ? Border::kSharp : Border::kSoft;
  }

  [[nodiscard]] Border silent_border(const StuckPiece& piece, int side) const {
    const std::ptrdiff_t edge = side < 0 ? piece.first : piece.last;
    const std::vector<std::ptrdiff_t> beams = witnesses(edge, side, kSilentWitnessDeg);
    double least_share = 1;
    for (std::ptrdiff_t index = piece.first; index <= piece.last; ++index) {
      least_share = std::min(least_share, habits_[*at(index)].scene_share);
    }
    const auto views = static_cast<double>(tally_.views());
    const double best = best_scene_share(beams);
    const bool stands_out =
        best * views >= kLeastWitnessReturns && best >= kLeastContrast * least_share;

    // Open space is bordered by far returns, so only the returns nearest to the edge count.
    RangeCounts nearest;
    for (const std::ptrdiff_t beam : beams) {
      add_returns(nearest, tally_.in_views()[beam]);
      if (nearest.returns_in() >= 2 * kLeastWitnessReturns) break;
    }
    if (stands_out && sees_many_depths(nearest) &&
        range_quantile_m(nearest, 0.25) <= kWellWithinReach * reach_m_) {
      return Border::kSharp;
    }
    const auto room = static_cast<std::ptrdiff_t>(beams.size());
    return room < beams_in(kSilentWitnessDeg) ? Border::kClosed : Border::kSoft;
  }

  [[nodiscard]] bool has_turned() const {
    const std::vector<Pose2>& poses = tally_.viewpoints();
    return poses.empty() || std::any_of(poses.begin(), poses.end(), [&](const Pose2& pose) {
             return std::abs(wrap_angle(pose.yaw_rad - poses.front().yaw_rad)) >= kLeastTurnRad;
           });
  }

  /// A pole that the robot circles keeps its range and bearing too, but stays where it is.
  [[nodiscard]] bool is_circled(const StuckPiece& piece) const {
    const std::ptrdiff_t middle = *at((piece.first + piece.last) / 2);
    const double angle_rad = (tally_.is_upside_down() ? -1 : 1) * tally_.fan().angle_rad(middle);
    const Pose2 echo = Pose2{0, 0, angle_rad} * Pose2{habits_[middle].echo_m};
    const auto travel_m = [this](const Pose2& point) {
      const std::vector<Pose2>& poses = tally_.viewpoints();
      double furthest_m = 0;
      for (const Pose2& pose : poses) {
        furthest_m =
            std::max(furthest_m, ((poses.front() * point).inverse() * pose * point).distance_m());
      }
      return furthest_m;
    };
    return travel_m(echo) < travel_m({}) - echo.distance_m();
  }

  [[nodiscard]] bool shows_body(const StuckPiece& piece) const {
    if (piece.echoes) {
      return (echo_border(piece.first, -1) == Border::kSharp ||
              echo_border(piece.last, 1) == Border::kSharp) &&
             !is_circled(piece);
    }
    const auto [better, worse] = std::minmax({silent_border(piece, -1), silent_border(piece, 1)});
    return better == Border::kSharp && worse != Border::kSoft && has_turned();
  }

  /// A piece is body too if it stands in front of a blind one's echo, or is a sliver between two.
  [[nodiscard]] bool joins_body(const StuckPiece& piece, const BeamMask& blind) const {
    const auto walled = [&](std::ptrdiff_t index) { return !at(index) || blind[*at(index)] != 0; };
    const auto in_front = [&](std::ptrdiff_t edge, std::ptrdiff_t index) {
      return at(index) && walled(index) && habits_[*at(index)].echoes() &&
             habits_[*at(edge)].echo_m < habits_[*at(index)].echo_m;
    };
    const bool is_sliver = piece.last - piece.first < beams_in(kSliverDeg);
    return (is_sliver && walled(piece.first - 1) && walled(piece.last + 1)) ||
           in_front(piece.first, piece.first - 1) || in_front(piece.last, piece.last + 1);
  }

  void add_fringe(std::ptrdiff_t edge, int side, BeamMask& blind) const {
    const double dimmed_share =
        kDimmedShareOfWitness * best_scene_share(witnesses(edge, side, kSilentWitnessDeg));
    for (std::ptrdiff_t i = 1; i <= beams_in(kFringeDeg); ++i) {
      const std::optional<std::ptrdiff_t> beam = at(edge + side * i);
      if (!beam) return;
      const BeamHabit& habit = habits_[*beam];
      const bool grazing = grazes(*beam) && habit.echo_m <= habits_[*at(edge)].echo_m + kDepthStepM;
      const bool dimmed =
          !habits_[*at(edge)].echoes() && habit.scene_share + habit.echo_share < dimmed_share;
      if (!grazing && !dimmed) return;
      blind[*beam] = 1;
    }
  }

  void mark(const StuckPiece& piece, BeamMask& blind) const {
    for (std::ptrdiff_t index = piece.first; index <= piece.last; ++index) blind[*at(index)] = 1;
  }

  const BlindTally& tally_;
  std::ptrdiff_t count_;
  std::vector<BeamHabit> habits_;
  BeamMask stuck_;
  double reach_m_ = 0;
};

}  // namespace

void describe(BlindOptions& options, OptionTable& table) {
  table
      .add("max_body_range", options.max_body_m,
           "How far from the scanner, in metres, the body may echo")
      .within(0.05, 20);
}

BlindBeams find_blind_beams(const BlindTally& tally, const BlindOptions& options) {
  return BlindFinder(tally, options).find();
}

}  // namespace navmend::lidar
