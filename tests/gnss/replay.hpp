#pragma once

#include <vector>

#include "navmend/gnss/bridge.hpp"
#include "support/gnss_drive.hpp"

namespace navmend::gnss {

using test::Drive;

inline BridgeOptions unlimited(FixMethod method = FixMethod::kAuto) {
  BridgeOptions options;
  options.method = method;
  options.max_error_m = kInff;
  return options;
}

/// A drive through a bridge, with each reading received at its true time.
struct Replay {
  explicit Replay(const Drive& drive, const BridgeOptions& options = unlimited())
      : bridge(options) {
    const auto take = [&](const Fix& fix) { lost.push_back(fix); };
    for (const Drive::Reading& reading : drive.readings) {
      std::visit(
          [&](const auto& value) {
            if constexpr (std::is_same_v<decltype(value), const Fix&>) {
              bridge.advance_to(value.time, take);
              receipts.push_back(bridge.push(value, value.time, take));
            } else {
              const Time received = value.time - from_seconds(drive.sensor_clock_s);
              bridge.advance_to(received, take);
              bridge.push(value, received);
            }
          },
          reading);
    }
  }

  [[nodiscard]] std::vector<double> suspect_times_s() const {
    std::vector<double> times_s;
    for (const Receipt& receipt : receipts) {
      if (receipt.fix.suspect) times_s.push_back(Drive::seconds_at(receipt.fix.time));
    }
    return times_s;
  }

  Bridge bridge;
  std::vector<Fix> lost;
  std::vector<Receipt> receipts;
};

}  // namespace navmend::gnss
