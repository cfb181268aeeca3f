#pragma once

#include <cstddef>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/data/scan.hpp"

namespace navmend::scan2d {

/// A run of neighbouring beams. On a full turn it may go on past the last beam to the first.
struct Gap {
  std::size_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t beam(std::size_t offset, std::size_t beams) const {
    return first + offset < beams ? first + offset : first + offset - beams;
  }
};

/// The runs of beams whose bound is NaN, which await an estimate.
std::vector<Gap> blind_gaps(const Scan& scan);

/// A run of visible beams to hide and predict, so that errors can be measured on the log itself.
/// It is as wide as the gap of a random blind beam, or as the view leaves room for. May be empty.
Gap trial_gap(const Scan& scan, const std::vector<Gap>& blind, Random& random);

/// The straight line between the returns on either side of a gap.
class Chord {
 public:
  /// Reads no beam inside the gap.
  Chord(const Scan& scan, const Gap& gap);

  /// False if the scan has no return at all outside the gap.
  [[nodiscard]] bool exists() const { return !std::isnan(before_m_); }

  [[nodiscard]] bool has_both_ends() const { return lead_rad_ + tail_rad_ < kInff; }

  /// With a return on one side only, that range. Across 90 degrees or more, linear in the range.
  [[nodiscard]] float range_m(std::size_t offset) const;

  /// A guess at the size of range_m()'s error, for a Calibrator.
  [[nodiscard]] float error_scale_m(std::size_t offset) const;

 private:
  float before_m_ = kNaNf;
  float after_m_ = kNaNf;
  float step_rad_;
  float lead_rad_ = kInff;  ///< From the return before the gap to its first beam.
  float tail_rad_ = kInff;  ///< From its first beam to the return after it.
};

}  // namespace navmend::scan2d
