#pragma once

#include <memory>
#include <optional>

#include "navmend/slam/detail/body_screen.hpp"
#include "navmend/slam/detail/keyframe_map.hpp"
#include "navmend/slam/detail/loop_finder.hpp"
#include "navmend/slam/detail/motion_model.hpp"
#include "navmend/slam/detail/sweep_finder.hpp"

namespace navmend::slam {

/// A scan that has been placed. Its pose hangs on a keyframe, and so follows when the graph bends.
struct MatchedScan {
  std::int64_t number = 0;
  Scan scan;  ///< Upright.
  scan2d::Deskew deskew;
  std::shared_ptr<const scan2d::View> view;
  KeyframeId anchor = 0;
  Pose2 anchor_from_scanner;
  Pose2 step;         ///< From the frame before.
  Pose2 reckoned;     ///< The sum of the steps, which no closed loop moves.
  float fit = 0;      ///< See Match.
  bool lost = false;  ///< It matched nothing, and its pose is a guess.
  int stretch = 0;    ///< Counts the lost frames so far: poses agree only within one stretch.
  std::optional<Pose2> prior_from_scanner;  ///< Its place in the prior map, where that is known.
};

/// Follows a scanner by matching each scan against the views around it, and keeps the map.
class ScanMatcher {
 public:
  /// Places the next upright scan. Now that the motion through `previous`, the last one returned,
  /// is known from both sides, that is straightened again. It is null for the first scan.
  MatchedScan track(Scan scan, MatchedScan* previous);

  [[nodiscard]] Pose2 pose_of(const MatchedScan& frame) const {
    return graph_[frame.anchor].pose * frame.anchor_from_scanner;
  }

  [[nodiscard]] const KeyframeMap& graph() const { return graph_; }

  /// The keyframes that agree with this one well enough to be used with it.
  [[nodiscard]] std::vector<Link> neighbourhood(KeyframeId id) const;

 private:
  /// In the frame of the newest keyframe. Sets the frame's `lost`, and refines its deskew and view.
  Match match(MatchedScan& frame, const Pose2& last_pose,
              const std::array<PosePrior, 2>& steps) const;
  [[nodiscard]] Match best_match(const std::vector<scan2d::TimedSurfel>& surfels,
                                 const PosePrior& prior, const Pose2& second_guess) const;
  void deskew_again(MatchedScan& previous, const MatchedScan& next);
  [[nodiscard]] bool needs_keyframe(const MatchedScan& frame) const;
  void add_keyframe(MatchedScan& frame);
  void close_loops(KeyframeId newest);
  void gather_local_map(KeyframeId newest);

  KeyframeMap graph_;
  std::vector<Link> around_;  ///< The neighbourhood of the newest keyframe.
  scan2d::SurfelMap local_;   ///< In the frame of the newest keyframe.
  std::vector<Link> local_views_;
  BodyScreen body_;
  MotionModel motion_;
  SweepFinder sweeps_;
  LoopFinder loops_;
  double usual_fit_ = 0.7;
};

}  // namespace navmend::slam
