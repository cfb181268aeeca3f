#pragma once

#include <memory>
#include <string>

#include "navmend/data/sample.hpp"
#include "navmend/report/summary.hpp"
#include "navmend/track/trajectory_monitor.hpp"

namespace navmend::report {

/// Gathers what a report draws, thinned so that neither memory nor the page grows with the log.
/// Every outage and alarm is kept, up to 10,000 of each.
class Charts {
 public:
  Charts();
  ~Charts();

  /// Takes a scan, a fix or an IMU reading, and ignores the rest. A stream that this run made is
  /// drawn under the name of the one that it was made from. At most four of a kind are drawn.
  void add(const Sample& sample);

  /// Forgets what add() took of a stream.
  void drop(const std::string& stream);

  /// Starts to draw the track of one stream, and forgets any earlier one. The listeners are for its
  /// TrackStage, and must not outlive this.
  track::Listeners follow(const std::string& stream);

  /// Takes that stream's samples, forecasts and alarms, and ignores the rest.
  void add_to_track(const Sample& sample);

  /// For Summary::charts.
  [[nodiscard]] Json data() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::report
