#include "navmend/lidar/detail/body_mask.hpp"

#include <algorithm>
#include <map>

#include "lidar/blind/echo_learner.hpp"
#include "lidar/blind/sector_gate.hpp"

namespace navmend::lidar {
namespace {

/// A span outlasts a narrow aisle, where the scene is as near as the body.
constexpr Duration kStaleGap = std::chrono::seconds(60);

/// Gathers the times in which one sector sees the scene in most scans.
class StaleWatch {
 public:
  void add(const Sector& sector, Time time, SectorGate::Sight sight) {
    constexpr double kRisePerScan = 0.05;  // A span starts after 14 such scans in a row.
    constexpr std::size_t kMostSpans = 1000;
    if (sight.sees_scene && recent_share_ < kRisePerScan) onset_ = time;
    recent_share_ += kRisePerScan * ((sight.sees_scene ? 1 : 0) - recent_share_);
    if (!sight.sees_scene || recent_share_ <= 0.5) return;
    if (!is_going_on(time) && spans_.size() < kMostSpans) spans_.push_back({sector, onset_, time});
    spans_.back().last = time;
    spans_.back().hid_scene = spans_.back().hid_scene || sight.hides_scene;
  }

  [[nodiscard]] bool is_going_on(Time now) const {
    return !spans_.empty() && std::chrono::abs(now - spans_.back().last) <= kStaleGap;
  }
  [[nodiscard]] const std::vector<StaleSpan>& spans() const { return spans_; }

 private:
  double recent_share_ = 0;
  Time onset_;
  std::vector<StaleSpan> spans_;
};

struct MaskedSector {
  Sector sector;
  SectorGate::Unknown unknown;
  SectorGate gate;
  std::optional<EchoLearner> learner{};
  Body learnt{};
  StaleWatch stale{};
};

}  // namespace

Sectors MaskSpec::sectors() const {
  Sectors all = blind;
  all.insert(all.end(), possibly_blind.begin(), possibly_blind.end());
  for (const Load& load : loads) all.push_back(load.sector);
  return all;
}

struct BodyMask::State {
  State(MaskSpec given, double body_m)
      : spec(std::move(given)), max_body_m(body_m), views(body_m) {}

  void add_sectors(const Sectors& added, SectorGate::Unknown unknown) {
    for (const Sector& sector : added) {
      MaskedSector& own =
          sectors.emplace_back(MaskedSector{sector, unknown, {sector, spec.body, unknown}});
      if (!own.gate.knows_body()) own.learner.emplace(sector, max_body_m);
    }
  }

  /// Whether the scan is a new view. Odometry is left out, since a node masks a scan before that is
  /// known.
  bool is_new_view(const Scan& scan) {
    constexpr Duration kViewSpacing = std::chrono::milliseconds(90);
    constexpr std::size_t kOddFirstScans = 2;  // A driver's first turn may be a part of one.
    if (scans++ < kOddFirstScans && scan.size() > fan.count) {
      fan = scan.fan();
      views = ViewFilter(max_body_m);
      for (MaskedSector& own : sectors) {
        if (own.learner) own.learner.emplace(own.sector, max_body_m);
      }
    }
    resample(scan, fan, ranges_m);
    if (std::chrono::abs(scan.time - last_view) < kViewSpacing || !views.add(ranges_m, {}))
      return false;
    last_view = scan.time;
    return true;
  }

  void learn(bool is_view) {
    for (MaskedSector& own : sectors) {
      std::optional<Body> body =
          own.learner ? own.learner->add(fan, ranges_m, is_view) : std::nullopt;
      if (!body) continue;
      if (own.unknown == SectorGate::Unknown::kNoReturn) {
        for (EchoBand& band : *body) {
          band.farthest_m = std::min(band.farthest_m, static_cast<float>(max_body_m));
        }
      }
      own.gate.set_body(*body);
      own.learnt = std::move(*body);
    }
  }

  void mark_loads(const Scan& scan, bool is_view) {
    for (std::size_t i = 0; i < spec.loads.size(); ++i) {
      const Load& load = spec.loads[i];
      if (scan.time < load.first || scan.time > load.last) {
        if (!load_gates.empty()) load_gates.erase(i);
        continue;
      }
      load_gates.try_emplace(i, load.sector, load.body, SectorGate::Unknown::kNoReturn)
          .first->second.mark(scan, is_view, max_body_m, blocked);
    }
  }

  MaskSpec spec;
  double max_body_m;
  std::vector<MaskedSector> sectors;
  std::map<std::size_t, SectorGate> load_gates;  ///< Of the loads that are there now.
  BeamMask blocked;
  Time latest;

  std::size_t scans = 0;
  BeamFan fan;
  Ranges ranges_m;
  ViewFilter views;
  Time last_view;
};

BodyMask::BodyMask(const MaskSpec& spec, double max_body_m)
    : state_(std::make_unique<State>(spec, max_body_m)) {
  state_->add_sectors(spec.blind, SectorGate::Unknown::kAll);
  state_->add_sectors(spec.possibly_blind, SectorGate::Unknown::kNoReturn);
}

BodyMask::~BodyMask() = default;

const BeamMask& BodyMask::blocked_beams(const Scan& scan) {
  State& state = *state_;
  state.latest = scan.time;
  state.blocked.assign(scan.size(), 0);
  if (scan.size() == 0 || (state.sectors.empty() && state.spec.loads.empty())) return state.blocked;
  const bool is_view = state.is_new_view(scan);
  state.learn(is_view);
  for (MaskedSector& own : state.sectors) {
    const SectorGate::Sight sight = own.gate.mark(scan, is_view, state.max_body_m, state.blocked);
    if (own.unknown == SectorGate::Unknown::kAll) own.stale.add(own.sector, scan.time, sight);
  }
  state.mark_loads(scan, is_view);
  return state.blocked;
}

Body BodyMask::body() const {
  Body body = state_->spec.body;
  for (const MaskedSector& own : state_->sectors) {
    body.insert(body.end(), own.learnt.begin(), own.learnt.end());
  }
  return body;
}

std::vector<StaleSpan> BodyMask::stale_spans() const {
  std::vector<StaleSpan> spans;
  for (const MaskedSector& own : state_->sectors) {
    spans.insert(spans.end(), own.stale.spans().begin(), own.stale.spans().end());
  }
  return spans;
}

std::vector<StaleSpan> BodyMask::stale_now() const {
  std::vector<StaleSpan> spans;
  for (const MaskedSector& own : state_->sectors) {
    if (own.stale.is_going_on(state_->latest)) spans.push_back(own.stale.spans().back());
  }
  return spans;
}

}  // namespace navmend::lidar
