#include "node/gauges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace navmend::node {

std::string figure(double value) { return fmt::format("{:.3f}", value); }

void Latencies::add(Steady::duration delay) {
  const double ms = std::max(std::chrono::duration<double, std::milli>(delay).count(), kLeastMs);
  const auto bin = static_cast<std::size_t>(std::log(ms / kLeastMs) / std::log(kBinRatio));
  ++bins_[std::min(bin, bins_.size() - 1)];
  ++count_;
  most_ms_ = std::max(most_ms_, ms);
}

double Latencies::quantile_ms(double share) const {
  std::size_t bin = 0;
  for (double under = 0; under < share * static_cast<double>(count_); ++bin) {
    under += static_cast<double>(bins_[bin]);
  }
  return std::min(kLeastMs * std::pow(kBinRatio, bin), most_ms_);
}

void Latencies::report(const std::string& name, rosmsg::Diagnostic& status) const {
  status.values.emplace_back(name + "_median_ms", figure(quantile_ms(0.5)));
  status.values.emplace_back(name + "_p99_ms", figure(quantile_ms(0.99)));
  status.values.emplace_back(name + "_max_ms", figure(most_ms_));
}

}  // namespace navmend::node
