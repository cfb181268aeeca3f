#pragma once

#include <cstdint>
#include <vector>

#include "navmend/scan2d/detail/view.hpp"

namespace navmend::scan2d {

/// The surfaces around one place, merged from several views, for scans to be matched against.
class SurfelMap {
 public:
  static constexpr float kCellM = 0.3F;  ///< nearest() looks at least this far.

  SurfelMap();

  void clear();

  /// Averages it into a surfel that is close and faces the same way, if there is one. Ignores what
  /// is over 38 m from the origin along an axis.
  void add(const Surfel& surfel);
  void add(const std::vector<TimedSurfel>& surfels, const Pose2& map_from_view);

  /// The closest one that does not face the other way, or null.
  [[nodiscard]] const Surfel* nearest(const Surfel& to) const;

  [[nodiscard]] const std::vector<Surfel>& surfels() const { return surfels_; }

 private:
  static constexpr int kSide = 256;

  struct Entry {
    std::int32_t cell;
    std::int32_t next;  ///< In the same cell, or -1.
    float count;
  };

  /// -1 on the rim and beyond, so that every cell in use has eight neighbours.
  static int cell_of(Point at);

  std::vector<std::int32_t> heads_;
  std::vector<Surfel> surfels_;
  std::vector<Entry> entries_;
};

}  // namespace navmend::scan2d
