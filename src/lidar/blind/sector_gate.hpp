#pragma once

#include <vector>

#include "navmend/data/detail/body.hpp"

namespace navmend::lidar {

/// Tells, in one blind sector, the beams that rest on the body from those that measure something.
///
/// A return that is nearer than the body is a measurement. One that is farther is a mixed return or
/// a ghost of the body's, unless a stretch of such returns shows that the body has gone there. That
/// stretch is then *open*, and all in it is a measurement until the body's echo has filled it again
/// while the scene moved.
class SectorGate {
 public:
  /// What is masked if no band reaches into the sector. If one does, a beam without a band is taken
  /// for the fringe of an echo beside it, or else for a silent part.
  enum class Unknown : std::uint8_t { kAll, kNoReturn };

  SectorGate(const Sector& sector, const Body& body, Unknown unknown);

  /// Whether any band reaches into the sector.
  [[nodiscard]] bool knows_body() const { return knows_body_; }

  /// Takes other bands, and forgets where the body had gone.
  void set_body(const Body& body);

  struct Sight {
    bool sees_scene = false;   ///< Much of the sector looks past where the body should be,
    bool hides_scene = false;  ///< and those returns were marked all the same.
  };

  /// Sets the flags of the beams that the body blocks. A range over `max_body_m` is scene.
  /// `is_view` says that the scene has changed (see ViewFilter).
  Sight mark(const Scan& scan, bool is_view, double max_body_m, BeamMask& blocked);

 private:
  struct Band {
    float nearest_m = kNaNf;
    float farthest_m = kNaNf;
  };

  enum class Reading : std::uint8_t {
    kNoReturn,
    kNearer,  ///< Any return is nearer than a silent part.
    kEcho,
    kBeyond,
    kUnbounded,  ///< In a band without a far end, so either of the last two.
  };

  struct Beam {
    std::size_t index = 0;
    double offset_deg = 0;  ///< From the sector's start.
    Band band;
    Reading reading = Reading::kNoReturn;
    bool is_open = false;
  };

  struct Opening {
    double first_deg = 0;  ///< Offsets, like a beam's.
    double last_deg = 0;
    int scans = 0;
    int views_filled = 0;  ///< In a row, by the body's echo.
  };

  void aim(const BeamFan& fan);
  void read(const Scan& scan);
  void close_openings(bool is_view);
  void find_openings();
  void open(std::size_t first, std::size_t last);

  Sector sector_;
  Unknown unknown_;
  bool knows_body_ = false;
  std::vector<Band> cells_;  ///< By offset, whatever the fan.
  BeamFan fan_;
  std::vector<Beam> beams_;  ///< Of that fan, counter-clockwise.
  std::vector<Opening> openings_;
  int scans_without_echo_ = 0;
  std::int64_t scans_ = 0;
  std::vector<std::int64_t> last_returns_;  ///< For each degree, the last scan with a near return.
};

}  // namespace navmend::lidar
