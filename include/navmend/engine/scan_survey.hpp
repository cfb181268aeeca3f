#pragma once

#include "navmend/data/sector.hpp"

namespace navmend::engine {

struct ScanFindings {
  BeamFan fan;  ///< The commonest.
  Sectors blind;
};

/// Finds what `check` says of a scanner's stream.
class ScanSurvey {
 public:
  explicit ScanSurvey(bool /*find_blind*/) {}

  void add(const Scan& scan) { fans_.add(scan.fan()); }

  [[nodiscard]] ScanFindings findings() const { return {fans_.commonest(), {}}; }

 private:
  FanTally fans_;
};

}  // namespace navmend::engine
