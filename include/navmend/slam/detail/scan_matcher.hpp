#pragma once

#include <memory>
#include <optional>

#include "navmend/data/scan_match.hpp"
#include "navmend/slam/detail/body_screen.hpp"
#include "navmend/slam/detail/keyframe_map.hpp"
#include "navmend/slam/detail/loop_finder.hpp"
#include "navmend/slam/detail/motion_model.hpp"
#include "navmend/slam/detail/sweep_finder.hpp"

namespace navmend::slam {

/// A scan that has been placed. Its pose is relative to a keyframe, its anchor, and so follows when
/// the pose graph is optimized.
struct MatchedScan {
  std::int64_t number = 0;
  Scan scan;  ///< Upright.
  scan2d::Deskew deskew;
  SweepFinder::TimeErrors time_errors{};
  std::shared_ptr<const scan2d::View> view;
  KeyframeId anchor = 0;
  Pose2 anchor_from_scanner;
  Pose2 step;      ///< From the scan before.
  Pose2 reckoned;  ///< The sum of the steps, which no closed loop moves.
  /// Of anchor_from_scanner and of the step, both in the scanner's frame.
  PoseCovariance covariance = PoseCovariance::Zero();
  PoseCovariance step_covariance = PoseCovariance::Zero();
  float fit = 0;      ///< See Match.
  bool lost = false;  ///< It matched nothing, and its pose is the prediction.
};

/// Follows one scanner by matching each scan against the keyframes around it, adds keyframes to the
/// map, and closes loops. docs/lidar.md gives the method and its sources.
class ScanMatcher {
 public:
  /// `start` is the first scan's pose in the frame of the results: by default its odometry pose, or
  /// else the origin.
  explicit ScanMatcher(std::optional<Pose2> start = std::nullopt,
                       std::shared_ptr<KeyframeMap> map = std::make_shared<KeyframeMap>());

  /// Takes the scanner's next scan, with the robot's body masked. Estimates in it are ignored.
  ScanMatch match(const Scan& scan);

  /// Null before the first match(). The next match() deskews it once more, since the motion through
  /// it is then known from both sides.
  [[nodiscard]] std::shared_ptr<const MatchedScan> latest() const { return latest_; }

  /// In the frame of the keyframes, whose origin is the first scan.
  [[nodiscard]] Pose2 pose_of(const MatchedScan& frame) const {
    return (*map_)[frame.anchor].pose * frame.anchor_from_scanner;
  }

  /// From the frame of the keyframes to that of the results.
  [[nodiscard]] Pose2 start() const { return start_.value_or(Pose2{}); }

  [[nodiscard]] const KeyframeMap& map() const { return *map_; }

  /// The keyframes that are near this one along links, nearest first.
  [[nodiscard]] std::vector<Link> neighbourhood(KeyframeId id) const;

 private:
  void place(MatchedScan& frame, MatchedScan& previous, const std::array<PosePrior, 2>& steps);
  /// In the frame of the newest keyframe. Sets the frame's `lost`, and refines its deskew and view.
  Match register_scan(MatchedScan& frame, const Pose2& last_pose,
                      const std::array<PosePrior, 2>& steps) const;
  [[nodiscard]] Match best_match(const std::vector<scan2d::TimedSurfel>& surfels,
                                 const PosePrior& prior, const Pose2& second_guess) const;
  [[nodiscard]] PoseCovariance prediction_noise(const MatchedScan& frame,
                                                const MatchedScan& previous,
                                                const PosePrior& predicted) const;
  void deskew_again(MatchedScan& previous, const MatchedScan& next);
  [[nodiscard]] bool needs_keyframe(const MatchedScan& frame) const;
  void add_keyframe(MatchedScan& frame);
  void close_loops(KeyframeId newest);
  void gather_local_map(KeyframeId newest);

  std::optional<Pose2> start_;
  std::shared_ptr<KeyframeMap> map_;
  std::shared_ptr<MatchedScan> latest_;
  std::vector<Link> around_;  ///< The neighbourhood of the newest keyframe.
  scan2d::SurfelMap local_;   ///< In the frame of the newest keyframe.
  std::vector<Link> local_views_;
  BodyScreen body_;
  MotionModel motion_;
  SweepFinder sweeps_;
  LoopFinder loops_;
  double usual_fit_ = 0.7;
  PoseCovariance step_changes_ = PoseCovariance::Zero();  ///< From one to the next, lately.
};

}  // namespace navmend::slam
