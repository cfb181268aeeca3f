// A trained estimator of blind beams, with its sectors and bounds. Model files of every release
// keep loading.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "navmend/base/monitor.hpp"
#include "navmend/learn/detail/learner_options.hpp"
#include "navmend/lidar/detail/filler.hpp"
#include "navmend/lidar/detail/training_scans.hpp"

namespace navmend::lidar {

struct ScanModelOptions {
  /// The forest fills many beams within tight bounds, and those hold best from the twin to a robot.
  learn::Method method = learn::Method::kForest;
  learn::LearnerOptions learner;
};

void describe(ScanModelOptions& options, OptionTable& table);

/// How training went. The errors are those on the last scans, of a model fitted without them.
struct TrainingSummary {
  std::size_t scans = 0;  ///< That were learnt from.
  std::size_t held_out_scans = 0;
  std::size_t inputs = 0;
  std::size_t targets = 0;
  double mean_error_m = 0;
  double rms_error_m = 0;
  double straight_mean_error_m = 0;  ///< The naive baseline: a straight wall across each sector.
  double median_bound_m = 0;
};

/// A learner that estimates one scanner's blind beams from its visible ones, as in Gellert et al.
/// (2022), with calibrated bounds. It never changes, so any threads may share it.
class ScanModel {
 public:
  static constexpr std::size_t kLeastScans = 20;

  /// Learns the measured ranges inside `blind` from those outside. It fits the first three quarters
  /// of the scans, calibrates its bounds on the rest, and then fits them all. Throws UsageError for
  /// bad options, and InputError if the scans do not serve.
  static std::shared_ptr<const ScanModel> train(TrainingScans scans, const Sectors& blind,
                                                const ScanModelOptions& options,
                                                TrainingSummary* summary = nullptr,
                                                Monitor& monitor = silent_monitor());

  /// Both throw InputError naming `file` if it is cut, damaged, newer, or no scan model.
  static std::shared_ptr<const ScanModel> load(const std::filesystem::path& file);
  static std::shared_ptr<const ScanModel> from_bytes(const std::string& bytes,
                                                     const std::filesystem::path& file);

  /// The contents of a model file.
  [[nodiscard]] std::string to_bytes() const;

  [[nodiscard]] learn::Method method() const;
  [[nodiscard]] const Sectors& sectors() const;
  [[nodiscard]] const BeamFan& fan() const;

  /// Whether a scanner has the model's view and resolution. Where its sweep starts, and which way
  /// it turns, do not matter.
  [[nodiscard]] bool serves(const BeamFan& scanner) const;

  /// Throws InputError naming the model's file unless it serves the stream's usual fan.
  void require_scanner(const BeamFan& scanner, const std::string& stream_name) const;

  /// Takes a scan from with_blind_beams(), and writes a range and a bound into each beam that
  /// awaits one and that it was trained for. Writes none if the scan shows far less than any in
  /// training.
  void fill(Scan& scan) const;

  struct Parts;
  explicit ScanModel(std::unique_ptr<const Parts> parts);
  ~ScanModel();

 private:
  std::unique_ptr<const Parts> parts_;
};

/// Whether a model's estimate should replace a guess that rests on no surface of the map. Taking
/// the narrower bound is not enough: that picks out the beams on which the model is wrongly sure,
/// and raised the error on real logs by up to a fifth.
inline bool outweighs_guess(float model_bound_m, float guess_bound_m) {
  constexpr float kWidestBoundM = 0.5F;
  constexpr float kLeastGain = 4;
  return model_bound_m <= kWidestBoundM && kLeastGain * model_bound_m < guess_bound_m;
}

/// Fills with a model alone.
class LearnedFiller final : public Filler {
 public:
  explicit LearnedFiller(std::shared_ptr<const ScanModel> model) : model_(std::move(model)) {}

  void push(Scan scan) override {
    model_->fill(scan);
    deliver(std::move(scan));
  }

 private:
  std::shared_ptr<const ScanModel> model_;
};

}  // namespace navmend::lidar
