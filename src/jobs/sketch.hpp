#pragma once

#include <optional>

#include "navmend/engine/engine.hpp"
#include "navmend/report/detail/charts.hpp"

namespace navmend::jobs {

/// Gathers the charts of a whole log in one pass, for the reports of `check` and `repair`. It also
/// forecasts and watches the log's main track (see Wiring::track_rank()).
class Sketch {
 public:
  explicit Sketch(const engine::WiringOptions& options) : wiring_(options) {}

  /// Draws a scan, a fix or an IMU reading.
  void draw(const Sample& sample) { charts_.add(sample); }

  /// Takes every recorded sample.
  void follow(const Sample& sample);

  void drop(const Stream& stream) { charts_.drop(stream.name); }

  /// For Summary::charts.
  [[nodiscard]] report::Json finish();

 private:
  engine::Wiring wiring_;
  report::Charts charts_;
  StreamPtr followed_;
  std::optional<engine::Engine> engine_;
};

}  // namespace navmend::jobs
