#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/gnss/detail/paper/pca.hpp"
#include "navmend/gnss/detail/plane.hpp"

namespace navmend::eval {

/// Errors are in three dimensions where the log has heights, by the paper's equation 21.
struct WindowScore {
  int window = 0;
  std::size_t count = 0;
  double least_error_m = kNaN;
  double greatest_error_m = kNaN;
  double mean_error_m = kNaN;
  double hold_error_m = kNaN;  ///< The mean error of keeping the last fix, on the same losses.
  double explained_variance = kNaN;  ///< The mean share of the kept components.
  double time_us = kNaN;             ///< The mean for one recovery.
};

/// The experiment of Tsmots et al. (2025): single fixes are lost at random, about 6 in 50, and
/// recovered by sliding-window PCA with windows of 10, 20, 30 and 40. Only full windows count.
class PaperExperiment {
 public:
  /// 0 components means the method's default.
  PaperExperiment(int components, std::uint64_t seed);

  /// Takes each epoch of one receiver.
  void add(const Fix& fix);

  [[nodiscard]] std::vector<WindowScore> scores() const;

 private:
  struct Window {
    gnss::WindowPca pca;
    WindowScore sums;
  };

  void recover(Window& window, const gnss::FixStep& lost) const;

  std::vector<Window> windows_;
  Random random_;
  std::optional<gnss::Plane> plane_;
  Time last_;
  float last_alt_m_ = kNaNf;
  int known_ = 0;  ///< Fixes since the last outage, up to the largest window.
  bool just_lost_ = false;
};

}  // namespace navmend::eval
