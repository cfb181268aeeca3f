#include "navmend/gnss/detail/driver.hpp"

#include "navmend/core/detail/stray_stamp.hpp"

namespace navmend::gnss {

bool Driver::admit(Time stamp, Time arrival, bool leaps) noexcept {
  if (leaps && ++strays_ <= kLongestStrayRun) return false;
  if (leaps) {
    stamps_ = {};
    bridge_.restart();
    is_new_clock_ = true;
  }
  strays_ = 0;
  stamps_.follow(stamp, arrival);
  return true;
}

Receipt Driver::lost_receipt(const Fix& fix) const noexcept {
  Receipt receipt;
  receipt.fix = fix;
  receipt.replaced = true;
  receipt.aid_faults = bridge_.predictor().aid_faults(/*is_lost=*/true);
  return receipt;
}

Receipt stray_receipt(const Fix& fix, Time now) noexcept {
  Receipt receipt;
  receipt.fix = fix;
  receipt.fix.time = now;
  if (fix.origin != Origin::kMeasured) return receipt;
  receipt.fix.suspect = true;
  receipt.status = FixStatus::kOutOfTurn;
  return receipt;
}

}  // namespace navmend::gnss
