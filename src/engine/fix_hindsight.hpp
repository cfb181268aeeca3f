#pragma once

#include <cstddef>
#include <deque>

#include "engine/fix_smoother.hpp"

namespace navmend::engine {

/// Holds a stream's epochs back until what follows them is known, and revises them: it clears
/// fixes that were doubted wrongly, doubts those that a later jump shows up, bridges each gap from
/// both ends, and leaves a gap longer than `max_outage_s` open.
class FixHindsight {
 public:
  /// Without a smoother, the causal estimates stay.
  FixHindsight(const gnss::BridgeOptions& options, FixSmoother* smoother, FixFeed::Take take);

  void push(FixEpoch&& epoch);

  /// Says that the present, on the clock of the stamps, has reached this time.
  void advance_to(Time now);

  void finish();

 private:
  void drop_overtaken(const FixEpoch& arrived);
  void leave_gap_open();
  void clear_rivals();
  void settle(bool at_end);
  std::size_t close_gap(std::size_t before, std::size_t after);
  [[nodiscard]] float new_noise_m(std::size_t end, int outward) const;
  void doubt_loose_ends(FixTrack& track, std::size_t& before, std::size_t& after);
  void give_out(std::size_t count);

  gnss::BridgeOptions options_;
  Duration patience_;
  FixSmoother* smoother_;
  FixFeed::Take take_;
  std::deque<FixEpoch> held_;
  std::size_t scanned_ = 0;  ///< This many of the first have their final verdict.
  std::size_t settled_ = 0;  ///< This many have their gaps bridged. The last of them is trusted.
  std::optional<Time> last_measured_;
};

}  // namespace navmend::engine
