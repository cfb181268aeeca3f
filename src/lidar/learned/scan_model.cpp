#include "navmend/lidar/scan_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lidar/learned/scan_model_parts.hpp"
#include "navmend/base/detail/model_file.hpp"

namespace navmend::lidar {
namespace {

constexpr const char* kScanModelKind = "scan";
constexpr std::uint32_t kScanModelVersion = 1;

std::unique_ptr<ScanModel::Parts> read_parts(PayloadReader& archive) {
  auto parts = std::make_unique<ScanModel::Parts>();
  std::vector<std::array<double, 2>> sectors_deg;
  archive(sectors_deg, parts->least_inputs);
  for (const auto& [start_deg, end_deg] : sectors_deg) {
    constexpr double kLargestDeg = 1e6;
    require_stored(std::abs(start_deg) < kLargestDeg && std::abs(end_deg) < kLargestDeg,
                   "an impossible sector");
    parts->sectors.push_back({start_deg, end_deg});
  }
  parts->layout = ScanLayout::read(archive);
  parts->bounds = LearnedBounds::read(archive);
  parts->scenes = FamiliarScenes::read(archive, parts->layout.inputs());
  parts->regressor = learn::Regressor::read(archive);
  require_stored(parts->least_inputs > 0 && parts->regressor->inputs() == parts->layout.inputs() &&
                     parts->regressor->outputs() == parts->layout.target_beams().size(),
                 "a learner that does not match its beams");
  return parts;
}

std::shared_ptr<const ScanModel> open_scan_model(const ModelFile& stored,
                                                 const std::filesystem::path& file) {
  std::unique_ptr<ScanModel::Parts> parts = read_payload(stored.payload, file, read_parts);
  parts->file = file;
  return std::make_shared<ScanModel>(std::move(parts));
}

std::string view_text(const BeamFan& fan) {
  return fmt::format("{} beams from {:.5g} to {:.5g} degrees", fan.count, degrees(fan.first_rad),
                     degrees(fan.angle_rad(fan.count - 1)));
}

}  // namespace

ScanModel::ScanModel(std::unique_ptr<const Parts> parts) : parts_(std::move(parts)) {}
ScanModel::~ScanModel() = default;

learn::Method ScanModel::method() const { return parts_->regressor->method(); }
const Sectors& ScanModel::sectors() const { return parts_->sectors; }
const BeamFan& ScanModel::fan() const { return parts_->layout.fan(); }

std::shared_ptr<const ScanModel> ScanModel::load(const std::filesystem::path& file) {
  return open_scan_model(read_model(file, kScanModelKind, kScanModelVersion), file);
}

std::shared_ptr<const ScanModel> ScanModel::from_bytes(const std::string& bytes,
                                                       const std::filesystem::path& file) {
  return open_scan_model(parse_model(bytes, file, kScanModelKind, kScanModelVersion), file);
}

std::string ScanModel::to_bytes() const {
  ModelFile stored{kScanModelKind, kScanModelVersion, {}};
  PayloadWriter archive(stored.payload);
  std::vector<std::array<double, 2>> sectors_deg;
  for (const Sector& sector : sectors()) sectors_deg.push_back({sector.start_deg, sector.end_deg});
  archive(sectors_deg, parts_->least_inputs);
  parts_->layout.write(archive);
  parts_->bounds.write(archive);
  parts_->scenes.write(archive);
  parts_->regressor->write(archive);
  return navmend::to_bytes(stored);
}

bool ScanModel::serves(const BeamFan& scanner) const {
  // Cheap scanners give a few beams more or fewer as their motor's speed drifts.
  constexpr double kTolerance = 0.05;
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= kTolerance * b; };
  const auto middle_rad = [](const BeamFan& of) {
    return (of.first_rad + of.angle_rad(of.count - 1)) / 2;
  };
  const BeamFan& own = fan();
  const double view_rad = static_cast<double>(own.count) * std::abs(own.step_rad);
  return is_near(static_cast<double>(scanner.count), static_cast<double>(own.count)) &&
         is_near(std::abs(scanner.step_rad), std::abs(own.step_rad)) &&
         (is_near(view_rad, 2 * kPi) ||
          std::abs(wrap_angle(middle_rad(scanner) - middle_rad(own))) <= kTolerance * view_rad);
}

void ScanModel::require_scanner(const BeamFan& scanner, const std::string& stream_name) const {
  if (serves(scanner)) return;
  throw InputError(parts_->file,
                   fmt::format("was trained for another scanner: it has {}, and {} has {}",
                               view_text(fan()), stream_name, view_text(scanner)),
                   "train a model for this scanner, or pick the other with --stream");
}

LearnedEstimates ScanModel::Parts::estimate(const float* inputs) const {
  const std::size_t targets = regressor->outputs();
  LearnedEstimates found{std::vector<float>(targets), layout.straight_walls(inputs), {}};
  std::vector<float> spreads_m(targets);
  regressor->predict_row(inputs, found.ranges_m.data(), spreads_m.data());
  found.symptoms = symptoms_of(layout, inputs, found.ranges_m.data(), spreads_m.data(),
                               found.walls_m.data(), scenes.novelty_m(inputs));
  return found;
}

void ScanModel::fill(Scan& scan) const {
  const ScanLayout& layout = parts_->layout;
  const std::vector<std::uint32_t>& beams = layout.target_beams();
  std::vector<float> ranges_m(fan().count);
  std::vector<float> inputs(layout.inputs());
  measured_on(fan(), scan, ranges_m.data());
  if (layout.encode_inputs(ranges_m.data(), inputs.data()) < parts_->least_inputs) return;

  const LearnedEstimates found = parts_->estimate(inputs.data());
  const auto write = [&](std::size_t beam, std::size_t target) {
    const float bound_m = parts_->bounds.bound_m(found.symptoms[target]);
    if (!awaits_estimate(scan, beam) || !std::isfinite(bound_m + found.ranges_m[target])) return;
    // The scan's own limits decide what it can hold.
    const float range_m = std::max(layout.decode_m(found.ranges_m[target]), scan.range_min_m);
    scan.ranges_m[beam] = scan.range_max_m > 0 && range_m > scan.range_max_m ? kInff : range_m;
    scan.bounds_m[beam] = bound_m;
  };
  const BeamFan scanner = scan.fan();
  if (fan().matches(scanner)) {
    for (std::size_t target = 0; target < beams.size(); ++target) write(beams[target], target);
    return;
  }
  // A blind beam at a sector's edge may lie nearest to one of the model's visible beams.
  std::vector<std::optional<std::size_t>> target_at(fan().count);
  for (std::size_t target = 0; target < beams.size(); ++target) target_at[beams[target]] = target;
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (!awaits_estimate(scan, beam)) continue;
    for (const double steps : {0.0, -0.5, 0.5}) {
      const auto nearest = fan().nearest(scanner.angle_rad(beam) + steps * fan().step_rad);
      if (nearest && target_at[*nearest]) write(beam, *target_at[*nearest]);
    }
  }
}

}  // namespace navmend::lidar
