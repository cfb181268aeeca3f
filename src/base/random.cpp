#include "navmend/base/detail/random.hpp"

#include <cmath>

namespace navmend {

// Marsaglia's polar method.
double Random::normal(double mean, double deviation) {
  if (std::exchange(has_spare_, false)) return mean + deviation * spare_;
  for (;;) {
    const double u = uniform(-1, 1);
    const double v = uniform(-1, 1);
    const double s = u * u + v * v;
    if (s >= 1 || s == 0) continue;
    const double scale = std::sqrt(-2 * std::log(s) / s);
    spare_ = v * scale;
    has_spare_ = true;
    return mean + deviation * u * scale;
  }
}

}  // namespace navmend
