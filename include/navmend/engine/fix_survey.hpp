#pragma once

#include <cstddef>

#include "navmend/core/fix.hpp"

namespace navmend::engine {

struct FixFindings {
  std::size_t measured = 0;
};

/// Finds what `check` says of a receiver's stream.
class FixSurvey {
 public:
  void add(const Fix& fix) { findings_.measured += fix.origin == Origin::kMeasured ? 1 : 0; }

  [[nodiscard]] FixFindings findings() const { return findings_; }

 private:
  FixFindings findings_;
};

}  // namespace navmend::engine
