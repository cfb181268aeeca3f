#pragma once

#include <cstddef>
#include <deque>

#include "navmend/gnss/detail/offline/smoother.hpp"

namespace navmend::gnss {

/// Holds a stream's epochs back until what follows them is known, and revises them: it clears
/// fixes that were wrongly suspect, marks those that a later jump shows to be wrong, bridges each
/// gap from both ends, and leaves a gap longer than `max_outage_s` open.
class Hindsight {
 public:
  /// Without a smoother, the causal estimates stay.
  Hindsight(const BridgeOptions& options, Smoother* smoother, TakeEpoch take);

  void push(FixEpoch&& epoch);

  /// Says that the present, on the clock of the stamps, has reached this time.
  void advance_to(Time now);

  void finish();

 private:
  void drop_overtaken(const FixEpoch& arrived);
  void leave_gap_open();
  void accept_candidate_track();
  void settle(bool at_end);
  std::size_t close_gap(std::size_t before, std::size_t after);
  [[nodiscard]] float new_noise_m(std::size_t end, int outward) const;
  void mark_wrong_ends(FixTrack& track, std::size_t& before, std::size_t& after);
  void give_out(std::size_t count);

  BridgeOptions options_;
  Duration patience_;
  Smoother* smoother_;
  TakeEpoch take_;
  std::deque<FixEpoch> held_;
  std::size_t scanned_ = 0;  ///< This many of the first have their final status.
  std::size_t settled_ = 0;  ///< This many have their gaps bridged. The last of them is trusted.
  std::optional<Time> last_measured_;
};

}  // namespace navmend::gnss
