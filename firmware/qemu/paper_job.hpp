#pragma once

#include <array>

#include "navmend/gnss/bridge.hpp"
#include "navmend/gnss/detail/paper/pca.hpp"
#include "navmend/gnss/detail/plane.hpp"

namespace navmend::firmware {

/// The job that Tsmots et al. (2025) time: of 50 fixes, six are lost and recovered by PCA with a
/// window of 20. Positions go in and come out in degrees. The desktop's benchmark runs it too.
class PaperJob {
 public:
  static constexpr int kFixes = 50;
  static constexpr int kWindow = 20;

  /// A made-up walk along a bend, with a metre of noise, at the paper's place.
  PaperJob() noexcept {
    std::uint32_t state = 1;
    const auto noise_m = [&] { return (state = state * 1664525 + 1013904223) / 4294967296.0; };
    const LocalFrame frame({49.8277, 24.0223});
    for (int i = 0; i < kFixes; ++i) {
      const LatLon place = frame.to_global({0.9 * i + noise_m(), 0.01 * i * i + noise_m()});
      fixes_[i] = {Time(std::chrono::seconds(i)), place.lat_deg, place.lon_deg, 352 + noise_m()};
      fixes_[i].origin = Origin::kMeasured;
    }
  }

  /// Decomposes the six windows that need it, or all 30 as the paper does. Returns how many fixes
  /// it recovered.
  int run(bool every_window) noexcept {
    gnss::Plane plane({fixes_[0].lat_deg, fixes_[0].lon_deg});
    gnss::WindowPca pca(kWindow, 1);
    int count = 0;
    for (int i = 0; i < kFixes; ++i) {
      if (is_lost(i) || (every_window && i >= kWindow)) recovery_ = pca.recover();
      if (is_lost(i)) {
        plane.place({recovery_.line.offset_m, {}, recovery_.line.alt_m}, recovered_[count++]);
        continue;
      }
      const gnss::Plane::Point point = plane.locate(fixes_[i]);
      pca.add({fixes_[i].time, i == 0 ? 0.0F : 1.0F, plane.offset_m(point), gnss::kNoVec2,
               static_cast<float>(fixes_[i].alt_m)});
      plane.move_base(point);
    }
    return count;
  }

  /// As `--method pca` runs it, which decomposes at every fix in order to calibrate the bounds.
  int run_with_bounds() noexcept {
    gnss::BridgeOptions options;
    options.method = FixMethod::kPca;
    options.max_error_m = kInff;
    bridge_.emplace(options);
    int count = 0;
    for (int i = 0; i < kFixes; ++i) {
      if (is_lost(i)) continue;
      bridge_->push(fixes_[i], fixes_[i].time,
                    [&](const Fix& lost) { recovered_[count++] = lost; });
    }
    return count;
  }

 private:
  static constexpr bool is_lost(int i) noexcept {
    return i == 21 || i == 24 || i == 29 || i == 36 || i == 41 || i == 47;
  }

  std::array<Fix, kFixes> fixes_;
  std::array<Fix, 6> recovered_;
  gnss::WindowPca::Recovery recovery_;
  std::optional<gnss::Bridge> bridge_;
};

}  // namespace navmend::firmware
