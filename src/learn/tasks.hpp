#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <thread>

#include "navmend/base/monitor.hpp"

namespace navmend::learn {

/// Calls `task(index)` for each index below `count`, on oneTBB's threads. It returns only when all
/// are done, or throws: a failure in an enclosing loop never cuts this one short in silence.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& task);

/// The same for `task(first, count)` on blocks of rows, which do not depend on the threads.
void parallel_blocks(std::size_t rows, const std::function<void(std::size_t, std::size_t)>& task);

/// A task's part of a whole fit. Any thread may advance it; the monitor hears only from its own.
class Progress {
 public:
  class Tally {
   public:
    explicit Tally(Monitor& monitor) : monitor_(monitor) {}

   private:
    friend Progress;

    Monitor& monitor_;
    std::thread::id owner_ = std::this_thread::get_id();
    std::atomic<std::uint64_t> billionths_ = 0;
  };

  explicit Progress(Tally& tally, double size = 1) : tally_(&tally), size_(size) {}

  /// One of `parts` equal parts.
  [[nodiscard]] Progress part(std::size_t parts) const {
    return Progress(*tally_, size_ / static_cast<double>(parts));
  }

  /// Counts this part as done. Throws Cancelled once the user has asked to stop.
  void finish() const;

 private:
  Tally* tally_;
  double size_;
};

}  // namespace navmend::learn
