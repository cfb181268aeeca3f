#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "track/archive.hpp"
#include "track/window.hpp"

namespace navmend::track {

/// Remembers how the forecast missed at each place, so that a robot that passes there again in
/// the same way is expected to turn or stop as it did before. The oldest places are forgotten.
/// This is kernel regression (Nadaraya, 1964; Watson, 1964) over earlier passes.
class RouteMemory {
 public:
  RouteMemory(int lags, int horizon) : lags_(lags), horizon_(horizon) {}

  /// The mean residual of similar passes, shrunk towards zero as they are few or unlike this one.
  [[nodiscard]] Path recall(const Window& window, const Path& base) const;

  void remember(const Window& window, const Path& base, const Path& truth);
  void serialize(Archive& archive);

 private:
  struct Pass {
    std::int64_t time_ns = 0;
    Point position = Point::Zero();
    Point chord = Point::Zero();  ///< The way covered in the history.
    Point ahead = Point::Zero();  ///< The end of the path that was forecast.
    Path residual;
  };

  [[nodiscard]] Pass pass_of(const Window& window, const Path& base) const;
  [[nodiscard]] double similarity(const Pass& now, const Pass& then) const;
  void index(int slot);

  int lags_;
  int horizon_;
  std::vector<Pass> passes_;  ///< A ring.
  int next_ = 0;
  std::unordered_map<std::uint64_t, std::vector<int>> cells_;  ///< Slots, oldest first.
};

}  // namespace navmend::track
