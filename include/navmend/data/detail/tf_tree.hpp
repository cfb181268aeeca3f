#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "navmend/data/transform.hpp"

namespace navmend {

/// The last ten seconds of one moving transform.
class TransformHistory {
 public:
  /// A time far before the newest means that the clock was set back, and starts the history anew.
  void add(Time time, const Transform& transform);

  /// Interpolated. Before the oldest it is the oldest; past the newest it carries on with the last
  /// motion for at most two of its periods, then holds. Requires an add().
  [[nodiscard]] Transform at(Time time) const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Time oldest() const { return entries_.front().first; }
  [[nodiscard]] Time newest() const { return entries_.back().first; }

 private:
  std::deque<std::pair<Time, Transform>> entries_;
};

/// The frames of a robot, and how they stood lately. Each frame has one parent, the latest named.
class TfTree {
 public:
  struct Lookup {
    Transform transform;
    /// How far the asked time lies past what the most stale link knows. 0 if all cover it.
    Duration staleness{};
  };

  void add(const TfLinks& message);

  /// `target_from_source`, or empty if no links join the two.
  [[nodiscard]] std::optional<Lookup> lookup(std::string_view target, std::string_view source,
                                             Time time) const;

  /// The frame itself, its parent, and so on up to the root.
  [[nodiscard]] std::vector<std::string_view> ancestry(std::string_view frame) const;

  /// Whether the link from this frame to its parent came on /tf rather than /tf_static.
  [[nodiscard]] bool moves(std::string_view frame) const;

 private:
  struct Link {
    std::string parent;
    bool is_static = false;
    TransformHistory history;
  };

  std::map<std::string, Link, std::less<>> links_;  ///< By child.
};

}  // namespace navmend
