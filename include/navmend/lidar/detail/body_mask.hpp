#pragma once

#include <memory>
#include <vector>

#include "navmend/data/detail/body.hpp"

namespace navmend::lidar {

/// What a BodyMask is told of one scanner.
struct MaskSpec {
  Sectors blind;
  /// The body's echoes in those sectors. In a sector that has none, they are learnt as the scans
  /// come; if there is no steady echo, it is masked whole.
  Body body{};
  /// Sectors that may be blind, such as a scan model's. Only a steady echo is masked there, and the
  /// lack of a return.
  Sectors possibly_blind{};
  std::vector<Load> loads{};

  /// All in which anything may be masked.
  [[nodiscard]] Sectors sectors() const;
};

/// A time in which a blind sector saw the scene, as after a load was taken off or the scanner was
/// turned.
struct StaleSpan {
  Sector sector;
  Time first;
  Time last;
  bool hid_scene = false;  ///< Its returns were masked, since the sector is masked whole.
};

/// Picks the beams of each scan that rest on the robot's body. It hides the body's echo, and not a
/// direction: a return that is nearer than the body is a measurement, and so is any return from a
/// silent part's sector, or from where the body has gone. It sees only the past.
class BodyMask {
 public:
  /// A range over `max_body_m` is never learnt as the body's.
  BodyMask(const MaskSpec& spec, double max_body_m);
  ~BodyMask();

  /// Takes the scanner's next scan. The result holds until the next call.
  const BeamMask& blocked_beams(const Scan& scan);

  /// The ranges that it was given for its blind sectors, or has learnt.
  [[nodiscard]] Body body() const;

  /// Of the spec's `blind`. Spans less than a minute apart are one.
  [[nodiscard]] std::vector<StaleSpan> stale_spans() const;

  /// The sectors whose last span may still go on.
  [[nodiscard]] std::vector<StaleSpan> stale_now() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::lidar
