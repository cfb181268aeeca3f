#pragma once

#include <vector>

namespace navmend::eval {

struct WilcoxonResult {
  double statistic = 0;  ///< The smaller of the sums of the ranks above and below zero.
  double p_value = 1;    ///< Two-sided.
};

/// Wilcoxon's signed-rank test of whether paired differences are symmetric about zero, with SciPy's
/// defaults: zeros are dropped, and the distribution is exact for up to 50 differences, or 13 if
/// there are ties or zeros, and otherwise normal with a correction for ties. NaN is left out.
WilcoxonResult wilcoxon(std::vector<double> differences);

}  // namespace navmend::eval
