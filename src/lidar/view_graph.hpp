#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "lidar/view.hpp"

namespace navmend::lidar {

using KeyframeId = std::uint32_t;

struct Link {
  KeyframeId to;
  float length_m;  ///< A way over which as much drift builds up as lies between the two.
};

struct Keyframe {
  Pose2 pose;
  std::shared_ptr<const View> view;  ///< Null in a free slot.
  std::int64_t scan = 0;             ///< Its number in the stream.
  std::int64_t serial = 0;           ///< Its number among the keyframes.
  std::vector<Link> links;           ///< To those that it was matched with.
};

/// Whether two keyframes are so close in their chain that no drift can have built up between them.
inline bool is_same_visit(const Keyframe& a, const Keyframe& b) {
  constexpr std::int64_t kVisitKeyframes = 20;
  return std::abs(a.serial - b.serial) < kVisitKeyframes;
}

/// The long-term map: views at their poses, linked where they were matched with each other. Views
/// that are few links apart agree, however far the whole has drifted. Its memory is capped.
class ViewGraph {
 public:
  /// A keyframe keeps its id for at least this many scans, unless memory runs out.
  static constexpr std::int64_t kSafeScans = 1200;

  KeyframeId add(const Pose2& pose, std::shared_ptr<const View> view, std::int64_t scan);
  void link(KeyframeId a, KeyframeId b, double length_m);

  /// Drops the old keyframes that `newest` supersedes, and more if memory is short.
  void prune(KeyframeId newest);

  /// The keyframes within a way along links, nearest first, with that way. Starts with `from`.
  [[nodiscard]] std::vector<Link> around(KeyframeId from, double way_m, std::size_t most) const;

  /// Links two keyframes and bends the graph, so that b comes to lie at `a_from_b`.
  /// Returns whether anything had to move.
  bool close_loop(KeyframeId a, KeyframeId b, const Pose2& a_from_b);

  void replace_view(KeyframeId id, std::shared_ptr<const View> view);

  [[nodiscard]] const Keyframe& operator[](KeyframeId id) const { return keyframes_[id]; }
  [[nodiscard]] const std::vector<Keyframe>& slots() const { return keyframes_; }

 private:
  void remove(KeyframeId id, KeyframeId heir);

  std::vector<Keyframe> keyframes_;
  std::vector<KeyframeId> free_;
  std::size_t bytes_ = 0;
  std::int64_t added_ = 0;
};

/// Picks up to `most` of the candidates that show the surroundings of `pose` best: close to it, and
/// unlike each other. Among equals, those nearer in time to `scan`.
std::vector<Link> pick_views(const ViewGraph& graph, const std::vector<Link>& candidates,
                             const Pose2& pose, std::int64_t scan, std::size_t most);

}  // namespace navmend::lidar
