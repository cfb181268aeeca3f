#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "navmend/base/monitor.hpp"

namespace navmend::learn {

/// A task's part of a whole piece of work, for any thread to advance. Nobody follows a default one.
class Progress {
 public:
  Progress() = default;

  /// One of `parts` equal parts.
  [[nodiscard]] Progress part(std::size_t parts) const {
    return {tally_, size_ / static_cast<double>(parts)};
  }

  /// Counts this part as done. Throws Cancelled once the user has asked to stop.
  void finish() const;

  /// Runs parallel work, while the calling thread tells the monitor how far it is. What the monitor
  /// throws stops each task at its next finish(), and is then passed on.
  static void follow(Monitor& monitor, std::string_view step,
                     const std::function<void(Progress)>& work);

 private:
  struct Tally;

  Progress(Tally* tally, double size) : tally_(tally), size_(size) {}

  Tally* tally_ = nullptr;
  double size_ = 1;
};

}  // namespace navmend::learn
