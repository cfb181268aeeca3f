#include "lidar/blind/sector_gate.hpp"

#include <algorithm>

#include "lidar/blind/echo_fit.hpp"

namespace navmend::lidar {
namespace {

constexpr double kCellDeg = 0.05;

/// Mixed returns and ghosts reach up to four degrees into the edge of a real body.
constexpr double kOpeningDeg = 5;
constexpr std::size_t kLeastOpeningBeams = 3;
/// A narrower part has gone when so many scans in a row say so.
constexpr int kConvincingScans = 5;
/// Even a dark part echoes within so many scans. After that, no return is open space behind it.
constexpr int kDropoutScans = 25;
/// Someone may stand where a part was, but does not keep that place while the robot drives.
constexpr int kViewsToClose = 10;

/// A sector's edge flickers, and a user adds a margin. So it sees the scene only if this much of it
/// does, or this share of a narrow one.
constexpr double kSceneDeg = 8;
constexpr double kSceneShare = 0.4;

}  // namespace

SectorGate::SectorGate(const Sector& sector, const Body& body, Unknown unknown)
    : sector_(sector), unknown_(unknown) {
  set_body(body);
}

void SectorGate::set_body(const Body& body) {
  cells_.assign(static_cast<std::size_t>(sector_.width_deg() / kCellDeg) + 1, {});
  const auto cells = static_cast<std::ptrdiff_t>(cells_.size());
  knows_body_ = false;
  for (const EchoBand& band : body) {
    const double start_deg = offset_in(sector_, band.sector.start_deg);
    for (const double first_deg : {start_deg - 360, start_deg}) {
      const auto cell = [](double deg) { return std::lround(std::floor(deg / kCellDeg)); };
      const std::ptrdiff_t end = std::min(cell(first_deg + band.sector.width_deg()) + 1, cells);
      for (std::ptrdiff_t i = std::max(cell(first_deg), 0L); i < end; ++i) {
        Band& own = cells_[i];
        knows_body_ = true;
        if (band.is_silent() && !std::isnan(own.nearest_m)) continue;
        if (std::isinf(own.nearest_m)) own = {};
        own = {std::fmin(own.nearest_m, band.nearest_m),
               std::fmax(own.farthest_m, band.farthest_m)};
      }
    }
  }

  const std::vector<Band> known = cells_;
  const auto fringe = static_cast<std::ptrdiff_t>(kOpeningDeg / kCellDeg);
  for (std::ptrdiff_t i = 0; i < cells; ++i) {
    if (!std::isnan(known[i].nearest_m)) continue;
    float nearest_m = knows_body_ || unknown_ == Unknown::kNoReturn ? kInff : 0;
    if (knows_body_ && unknown_ == Unknown::kAll) {
      for (std::ptrdiff_t j = std::max(i - fringe, 0L); j < std::min(i + fringe + 1, cells); ++j) {
        nearest_m = std::fmin(nearest_m, known[j].nearest_m);
      }
    }
    cells_[i] = {nearest_m, kInff};
  }
  last_returns_.assign(static_cast<std::size_t>(sector_.width_deg()) + 2, scans_);
  fan_ = {};
  openings_.clear();
}

void SectorGate::aim(const BeamFan& fan) {
  fan_ = fan;
  beams_.clear();
  const auto band_at = [this](double offset_deg) {
    const auto cell = static_cast<std::size_t>(std::max(offset_deg, 0.0) / kCellDeg);
    return cells_[std::min(cell, cells_.size() - 1)];
  };
  const double step_deg = degrees(std::abs(fan.step_rad));
  for (const std::size_t index : beams_in(sector_, fan)) {
    const double offset_deg = offset_in(sector_, degrees(fan.angle_rad(index)));
    Band band = band_at(offset_deg);
    // A beam wanders a little, and on an edge or a steep face it then gives its neighbour's range.
    for (const Band& beside : {band_at(offset_deg - step_deg), band_at(offset_deg + step_deg)}) {
      if (std::isinf(band.farthest_m) || std::isinf(beside.farthest_m)) continue;
      band = {std::min(band.nearest_m, beside.nearest_m),
              std::max(band.farthest_m, beside.farthest_m)};
    }
    beams_.push_back({index, offset_deg, band});
  }
}

void SectorGate::read(const Scan& scan) {
  ++scans_;
  for (Beam& beam : beams_) {
    const float range_m = scan.measured_m(beam.index);
    const Band& band = beam.band;
    const auto degree = static_cast<std::size_t>(std::lround(std::max(beam.offset_deg, 0.0)));
    std::int64_t& last_return = last_returns_[degree];
    // "Too close" is anywhere below the scanner's least range. A body about there gives both.
    const float least_m = std::max(scan.range_min_m, 0.0F);
    if (!(range_m < kInff)) {
      const bool is_open_space =
          std::isfinite(band.farthest_m) && scans_ - last_return > kDropoutScans;
      beam.reading = is_open_space ? Reading::kBeyond : Reading::kNoReturn;
    } else if (std::max(range_m, least_m) < band.nearest_m) {
      beam.reading = Reading::kNearer;
    } else if (std::isinf(band.farthest_m)) {
      beam.reading = Reading::kUnbounded;
    } else {
      const float farthest_m = band.farthest_m + (band.nearest_m == 0 ? least_m : 0);
      beam.reading = range_m <= farthest_m ? Reading::kEcho : Reading::kBeyond;
    }
    if (beam.reading == Reading::kEcho || beam.reading == Reading::kNearer) last_return = scans_;
  }
}

SectorGate::Sight SectorGate::mark(const Scan& scan, bool is_view, double max_body_m,
                                   BeamMask& blocked) {
  const BeamFan fan = scan.fan();
  if (fan.count != fan_.count || fan.first_rad != fan_.first_rad || fan.step_rad != fan_.step_rad) {
    aim(fan);
  }
  read(scan);
  close_openings(is_view);
  find_openings();

  std::size_t scene = 0;
  std::size_t hidden_scene = 0;
  for (std::size_t i = 0; i < beams_.size(); ++i) {
    const Beam& beam = beams_[i];
    // An opening may have taken the edge of a part that is still there.
    const auto is_body = [this](std::size_t other) {
      return other < beams_.size() && !beams_[other].is_open &&
             beams_[other].reading == Reading::kEcho;
    };
    const bool is_blocked =
        beam.is_open ? beam.reading == Reading::kEcho && (is_body(i - 1) || is_body(i + 1))
                     : beam.reading != Reading::kNearer;
    if (is_blocked) blocked[beam.index] = 1;
    const float range_m = scan.measured_m(beam.index);
    const bool is_far = range_m > max_body_m && range_m < kInff;
    if (beam.reading != Reading::kEcho && (beam.is_open || is_far)) {
      ++scene;
      hidden_scene += is_blocked ? 1 : 0;
    }
  }
  const double enough = std::max(static_cast<double>(kLeastOpeningBeams),
                                 std::min(kSceneShare * static_cast<double>(beams_.size()),
                                          kSceneDeg / degrees(std::abs(fan.step_rad))));
  return {static_cast<double>(scene) >= enough, static_cast<double>(hidden_scene) >= enough};
}

void SectorGate::close_openings(bool is_view) {
  for (Opening& opening : openings_) {
    int beams = 0;
    int echoes = 0;
    for (const Beam& beam : beams_) {
      if (beam.offset_deg < opening.first_deg || beam.offset_deg > opening.last_deg) continue;
      beams += std::isfinite(beam.band.farthest_m) ? 1 : 0;
      echoes += beam.reading == Reading::kEcho ? 1 : 0;
    }
    if (3 * echoes < 2 * beams) {
      opening.scans = std::min(opening.scans + 1, kConvincingScans);
      opening.views_filled = 0;
    } else if (opening.scans < kConvincingScans) {
      opening.views_filled = kViewsToClose;  // A glimpse past the body ends as quickly as it came.
    } else if (is_view) {
      ++opening.views_filled;
    }
  }
  const auto has_closed = [](const Opening& opening) {
    return opening.views_filled >= kViewsToClose;
  };
  openings_.erase(std::remove_if(openings_.begin(), openings_.end(), has_closed), openings_.end());
  for (Beam& beam : beams_) {
    beam.is_open = std::any_of(openings_.begin(), openings_.end(), [&](const Opening& opening) {
      return beam.offset_deg >= opening.first_deg && beam.offset_deg <= opening.last_deg;
    });
  }
}

void SectorGate::find_openings() {
  const auto count = [this](Reading reading) {
    return std::count_if(beams_.begin(), beams_.end(),
                         [reading](const Beam& beam) { return beam.reading == reading; });
  };
  const bool has_no_echo = count(Reading::kEcho) == 0 && count(Reading::kBeyond) > 0;
  scans_without_echo_ = has_no_echo ? std::min(scans_without_echo_ + 1, kConvincingScans) : 0;
  const double wide = std::max(static_cast<double>(kLeastOpeningBeams),
                               kOpeningDeg / degrees(std::abs(fan_.step_rad)));

  // Each stretch between two echoes of the body.
  for (std::size_t end = 0; end < beams_.size(); ++end) {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t beyond = 0;
    bool touches_opening = false;
    for (; end < beams_.size(); ++end) {
      const Beam& beam = beams_[end];
      if (beam.reading == Reading::kEcho && !beam.is_open) break;
      touches_opening = touches_opening || beam.is_open;
      if (beam.reading != Reading::kBeyond) continue;
      if (beyond++ == 0) first = end;
      last = end;
    }
    if (beyond > 0 && (touches_opening || static_cast<double>(beyond) >= wide ||
                       scans_without_echo_ == kConvincingScans)) {
      open(first, last);
    }
  }
}

void SectorGate::open(std::size_t first, std::size_t last) {
  // The margin that a user gave a part goes with it.
  const auto is_margin = [this](std::size_t i) {
    return i < beams_.size() && std::isfinite(beams_[i].band.nearest_m) &&
           std::isinf(beams_[i].band.farthest_m);
  };
  while (is_margin(first - 1)) --first;
  while (is_margin(last + 1)) ++last;
  for (std::size_t i = first; i <= last; ++i) beams_[i].is_open = true;

  const double reach_deg = 0.6 * degrees(std::abs(fan_.step_rad));
  Opening made{beams_[first].offset_deg - reach_deg, beams_[last].offset_deg + reach_deg, 1};
  const auto overlapping =
      std::partition(openings_.begin(), openings_.end(), [&made](const Opening& other) {
        return other.last_deg < made.first_deg || other.first_deg > made.last_deg;
      });
  for (auto other = overlapping; other != openings_.end(); ++other) {
    made = {std::min(made.first_deg, other->first_deg), std::max(made.last_deg, other->last_deg),
            std::max(made.scans, other->scans), std::max(made.views_filled, other->views_filled)};
  }
  openings_.erase(overlapping, openings_.end());
  openings_.push_back(made);
}

}  // namespace navmend::lidar
