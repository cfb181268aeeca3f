#include <fmt/core.h>

#include <algorithm>

#include "lidar/learned/scan_model_parts.hpp"
#include "navmend/base/detail/median.hpp"

namespace navmend::lidar {
namespace {

/// The scans as a regressor takes them.
struct EncodedScans {
  learn::Matrix inputs;
  learn::Matrix targets;
  std::vector<std::size_t> target_runs;
  std::size_t fewest_inputs = 0;  ///< That were measured in any one scan.

  [[nodiscard]] std::size_t size() const { return inputs.rows(); }
  [[nodiscard]] learn::Dataset first(std::size_t count) const {
    return {inputs.view().slice(0, count), targets.view().slice(0, count), target_runs};
  }
};

/// Leaves out scans that show next to nothing, such as those of a scanner that is spinning up.
/// Takes the scans by value to free them before the fit.
EncodedScans encode_scans(const ScanLayout& layout,
                          TrainingScans scans) {  // NOLINT(performance-unnecessary-value-param)
  const learn::MatrixView ranges_m = scans.ranges_m();
  EncodedScans encoded{{ranges_m.rows, layout.inputs()},
                       {ranges_m.rows, layout.target_beams().size()},
                       {},
                       layout.inputs()};
  std::size_t kept = 0;
  for (std::size_t row = 0; row < ranges_m.rows; ++row) {
    const std::size_t measured = layout.encode_inputs(ranges_m.row(row), encoded.inputs.row(kept));
    if (measured <= layout.inputs() / 10) continue;
    if (layout.encode_targets(ranges_m.row(row), encoded.targets.row(kept)) == 0) continue;
    encoded.fewest_inputs = std::min(encoded.fewest_inputs, measured);
    ++kept;
  }
  encoded.inputs.resize(kept);
  encoded.targets.resize(kept);
  for (const ScanLayout::Run& run : layout.runs()) encoded.target_runs.push_back(run.count);
  return encoded;
}

/// The model's errors on scans spread from `first` to the end.
std::vector<LearnedBounds::Trial> try_on(const EncodedScans& scans, std::size_t first,
                                         const ScanModel::Parts& model, TrainingSummary& summary) {
  constexpr std::size_t kEnoughTrials = 150'000;
  const ScanLayout& layout = model.layout;
  const std::size_t targets = scans.targets.columns();
  const std::size_t stride = (scans.size() - first) * targets / kEnoughTrials + 1;
  std::vector<LearnedBounds::Trial> trials;
  trials.reserve(kEnoughTrials + targets);
  for (std::size_t row = first; row < scans.size(); row += stride) {
    const LearnedEstimates found = model.estimate(scans.inputs.row(row));
    for (std::size_t i = 0; i < targets; ++i) {
      const float truth_m = scans.targets.row(row)[i];
      if (std::isnan(truth_m)) continue;
      const float error_m =
          std::min(layout.decode_m(found.ranges_m[i]), layout.ceiling_m()) - truth_m;
      trials.push_back({found.symptoms[i], std::abs(error_m)});
      summary.mean_error_m += std::abs(error_m);
      summary.rms_error_m += square(error_m);
      summary.straight_mean_error_m += std::abs(found.walls_m[i] - truth_m);
    }
  }
  const auto count = static_cast<double>(trials.size());
  summary.mean_error_m /= count;
  summary.rms_error_m = std::sqrt(summary.rms_error_m / count);
  summary.straight_mean_error_m /= count;
  return trials;
}

float median_bound_m(const LearnedBounds& bounds, const std::vector<LearnedBounds::Trial>& trials) {
  std::vector<float> bounds_m;
  bounds_m.reserve(trials.size());
  for (const auto& trial : trials) bounds_m.push_back(bounds.bound_m(trial.symptoms));
  return median_of(std::move(bounds_m));
}

/// Shows one of the two fits under its own name.
class FitMonitor final : public Monitor {
 public:
  FitMonitor(Monitor& monitor, std::string_view step) : monitor_(monitor), step_(step) {}
  void progress(std::string_view /*step*/, double share) override {
    monitor_.progress(step_, share);
  }

 private:
  Monitor& monitor_;
  std::string_view step_;
};

}  // namespace

void describe(ScanModelOptions& options, OptionTable& table) {
  auto methods = learn::methods();
  methods.emplace(methods.begin(), "auto", ScanModelOptions().method);
  table.add_choice("method", options.method, methods, "The learner").flag("NAME");
  describe(options.learner, table);
}

std::shared_ptr<const ScanModel> ScanModel::train(TrainingScans scans, const Sectors& blind,
                                                  const ScanModelOptions& options,
                                                  TrainingSummary* summary, Monitor& monitor) {
  auto parts = std::make_unique<Parts>();
  parts->sectors = blind;
  parts->layout = ScanLayout(scans, blind);
  const ScanLayout& layout = parts->layout;
  const std::string log_name = scans.log_name();
  const EncodedScans encoded = encode_scans(layout, std::move(scans));
  if (encoded.size() < kLeastScans) {
    throw InputError(
        {log_name}, fmt::format("has too few scans to learn from: {}, where at least {} are needed",
                                encoded.size(), kLeastScans));
  }
  parts->least_inputs = (encoded.fewest_inputs + 1) / 2;
  const auto fit_first = [&](std::size_t count, std::string_view step) {
    FitMonitor named(monitor, step);
    const learn::Dataset data = encoded.first(count);
    parts->regressor.reset();
    parts->regressor = learn::fit(options.method, data, options.learner, named);
    parts->scenes = FamiliarScenes(data.inputs);
  };

  // The last scans stand in for the future. Random ones would have their near twins in the fit.
  TrainingSummary found{encoded.size(), encoded.size() / 4, layout.inputs(),
                        layout.target_beams().size()};
  const std::size_t fitted = encoded.size() - found.held_out_scans;
  fit_first(fitted, "Calibrating");
  const std::vector<LearnedBounds::Trial> trials = try_on(encoded, fitted, *parts, found);
  parts->bounds = LearnedBounds(trials);
  found.median_bound_m = median_bound_m(parts->bounds, trials);

  fit_first(encoded.size(), "Training");
  if (summary != nullptr) *summary = found;
  return std::make_shared<ScanModel>(std::move(parts));
}

}  // namespace navmend::lidar
