#pragma once

#include "navmend/data/scan.hpp"
#include "navmend/report/summary.hpp"
#include "report/thinned.hpp"

namespace navmend::report {

/// The frames of the scan player.
class ScanChart {
 public:
  void add(const Scan& scan);

  /// `share` of the page's room for scans is this stream's.
  [[nodiscard]] Json data(double share) const;

 private:
  static constexpr std::size_t kMostFrames = 600;

  Thinned<Scan> frames_{kMostFrames};
};

}  // namespace navmend::report
