#pragma once

#include <vector>

namespace navmend::learn {

/// Unbroken stretches of one series, each oldest first.
using Stretches = std::vector<std::vector<double>>;

/// x[t] = ar[0] x[t-1] + ... + e[t] + ma[0] e[t-1] + ..., with no constant.
struct Arma {
  /// Fits by Gauss-Newton steps on the conditional errors, with Huber-like weights against
  /// outliers. The moving-average part stays well invertible. Too few values give zeros.
  static Arma fit(const Stretches& series, int ar_order, int ma_order);

  /// Fits orders up to these, and keeps the one with the least Bayesian information criterion.
  static Arma select(const Stretches& series, int most_ar_order, int most_ma_order);

  /// The values that follow `past`, which is oldest first. The errors are worked out from the past
  /// itself, so it should be a few times longer than the orders.
  [[nodiscard]] std::vector<double> forecast(std::vector<double> past, int steps) const;

  std::vector<double> ar;
  std::vector<double> ma;
};

}  // namespace navmend::learn
