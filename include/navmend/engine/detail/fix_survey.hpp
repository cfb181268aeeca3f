#pragma once

#include <memory>
#include <vector>

#include "navmend/engine/detail/fix_outages.hpp"

namespace navmend::gnss {
class Driver;
}

namespace navmend::engine {

/// Outages and suspect fixes, with nothing estimated.
struct FixFindings : FixSummary {};

/// Finds what `check` says of a receiver's stream. It judges fixes as `repair --causal` does.
class FixSurvey {
 public:
  FixSurvey();
  ~FixSurvey();

  void add(const Fix& fix, Time arrival);

  [[nodiscard]] FixFindings findings();

 private:
  void start();
  void judge(const Fix& fix, Time arrival);

  std::vector<Fix> first_;  ///< Held until they tell the period.
  std::vector<Time> first_arrivals_;
  std::unique_ptr<gnss::Driver> driver_;
  FixLedger ledger_;
  Time last_;
};

}  // namespace navmend::engine
