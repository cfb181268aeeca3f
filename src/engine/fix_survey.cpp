#include "navmend/engine/fix_survey.hpp"

#include "engine/fix_period.hpp"
#include "navmend/gnss/bridge.hpp"

namespace navmend::engine {

FixSurvey::FixSurvey() = default;
FixSurvey::~FixSurvey() = default;

void FixSurvey::add(const Fix& fix) {
  if (bridge_) {
    judge(fix);
    return;
  }
  first_.push_back(fix);
  if (first_.size() >= kFixesForPeriod) start();
}

void FixSurvey::start() {
  gnss::BridgeOptions options;
  options.method = FixMethod::kHold;
  options.max_error_m = 0;
  bridge_ = std::make_unique<gnss::Bridge>(options, period_of(first_));
  for (const Fix& fix : first_) judge(fix);
}

void FixSurvey::judge(const Fix& fix) {
  const gnss::Receipt receipt = bridge_->push(fix, fix.time, [](const Fix& /*lost*/) {});
  if (!receipt.replaced) ledger_.add(receipt);
  last_ = fix.time;
}

FixFindings FixSurvey::findings() {
  if (!bridge_) start();
  const Duration period = bridge_->clock().period();
  FixFindings findings{ledger_.summary(bridge_->outage_start(), last_ + period)};
  findings.period_s = to_seconds(period);
  return findings;
}

}  // namespace navmend::engine
