#pragma once

#include <deque>
#include <optional>

#include "navmend/data/sector.hpp"

namespace navmend::lidar {

/// The scan as a Filler takes it: NaN in the range and the bound of each blind beam, and a bound of
/// 0 everywhere else. An earlier estimate is no evidence, so its beam is blind too.
[[nodiscard]] Scan with_blind_beams(Scan scan, const BeamMask& blind);

/// Whether a beam of a scan from with_blind_beams() has no estimate yet.
[[nodiscard]] inline bool awaits_estimate(const Scan& scan, std::size_t beam) {
  return std::isnan(scan.bounds_m[beam]);
}

/// Estimates the blind beams of one scanner's stream.
///
/// A filler writes a range (+inf for no return) and a positive 95% bound into each blind beam that
/// it can say anything about, however wide the bound: declining is up to its caller. Scans leave in
/// the order they came, and a causal filler holds none back.
class Filler {
 public:
  virtual ~Filler() = default;

  /// Offline, a filler may ask to see the whole stream once before it fills any of it.
  [[nodiscard]] virtual bool wants_preview() const { return false; }
  virtual void preview(const Scan& /*scan*/) {}
  virtual void end_preview() {}

  /// Takes a scan from with_blind_beams(). Its fan may differ from the last one's.
  virtual void push(Scan scan) = 0;

  /// Makes all scans that were held back ready.
  virtual void finish() {}

  /// The next scan whose estimates are ready.
  std::optional<Scan> pop();

 protected:
  void deliver(Scan scan) { ready_.push_back(std::move(scan)); }

 private:
  std::deque<Scan> ready_;
};

}  // namespace navmend::lidar
