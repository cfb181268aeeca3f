#include "navmend/learn/detail/progress.hpp"

#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>

#include "navmend/base/error.hpp"

namespace navmend::learn {

struct Progress::Tally {
  static constexpr double kWhole = 1e15;

  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> is_stopped = false;
};

void Progress::finish() const {
  if (tally_ == nullptr) return;
  tally_->done += static_cast<std::uint64_t>(size_ * Tally::kWhole);
  if (tally_->is_stopped) throw Cancelled();
}

// The caller does none of the work, since it could not listen while it waited for the other tasks.
void Progress::follow(Monitor& monitor, std::string_view step,
                      const std::function<void(Progress)>& work) {
  constexpr std::chrono::milliseconds kTellingPeriod(50);
  if (&monitor == &silent_monitor()) return work({});
  Tally tally;
  tbb::task_arena arena(tbb::this_task_arena::max_concurrency());
  std::future<void> working = std::async(std::launch::async, [&] {
    arena.execute([&] { work({&tally, 1}); });
  });
  try {
    do {
      monitor.progress(step, static_cast<double>(tally.done) / Tally::kWhole);
    } while (working.wait_for(kTellingPeriod) != std::future_status::ready);
  } catch (...) {
    tally.is_stopped = true;
    working.wait();
    throw;
  }
  working.get();
}

}  // namespace navmend::learn
