#include "navmend/engine/detail/fix_survey.hpp"

#include "engine/fix_period.hpp"
#include "navmend/gnss/detail/driver.hpp"

namespace navmend::engine {

FixSurvey::FixSurvey() = default;
FixSurvey::~FixSurvey() = default;

void FixSurvey::add(const Fix& fix, Time arrival) {
  if (driver_) return judge(fix, arrival);
  first_.push_back(fix);
  first_arrivals_.push_back(arrival);
  if (first_.size() >= kFixesForPeriod) start();
}

void FixSurvey::start() {
  driver_ = std::make_unique<gnss::Driver>(gnss::gating_only(), period_of(first_));
  for (std::size_t i = 0; i < first_.size(); ++i) judge(first_[i], first_arrivals_[i]);
}

void FixSurvey::judge(const Fix& fix, Time arrival) {
  if (!driver_->admit(fix.time, arrival)) return ledger_.add(gnss::stray_receipt(fix, last_));
  const gnss::Receipt receipt = driver_->push(fix, fix.time, [](const gnss::Receipt& /*lost*/) {});
  if (!receipt.replaced) ledger_.add(receipt);
  last_ = fix.time;
}

FixFindings FixSurvey::findings() {
  if (!driver_) start();
  const Duration period = driver_->bridge().clock().period();
  FixFindings findings{ledger_.summary(driver_->bridge().outage_start(), last_ + period)};
  findings.period_s = to_seconds(period);
  return findings;
}

}  // namespace navmend::engine
