#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "navmend/base/detail/options.hpp"

namespace navmend::track {

class Model;

/// Stored in models by number, so new ones go at the end.
enum class Method : std::uint8_t { kAuto, kCv, kArma, kMlp, kElman, kDesn, kLstm, kMmp };

inline constexpr std::array<std::string_view, 8> kMethodNames = {"auto",  "cv",   "arma", "mlp",
                                                                 "elman", "desn", "lstm", "mmp"};

constexpr std::string_view to_string(Method method) {
  return kMethodNames[static_cast<int>(method)];
}

/// An enum's values beside their names, for OptionTable::add_choice().
template <class Enum, class Names>
std::vector<std::pair<std::string, Enum>> named(const Names& names) {
  std::vector<std::pair<std::string, Enum>> values;
  values.reserve(names.size());
  for (const std::string_view name : names)
    values.emplace_back(name, static_cast<Enum>(values.size()));
  return values;
}

/// Whether the method is of no use before `train track`.
constexpr bool needs_training(Method method) { return method >= Method::kArma; }

/// What a forecaster takes and gives.
struct Shape {
  static constexpr int kLeastHistory = 2;
  static constexpr int kMostHistory = 100;
  static constexpr int kMostHorizon = 200;
  static constexpr double kLeastRateHz = 1e-3;
  static constexpr double kMostRateHz = 1e3;

  Method method = Method::kAuto;
  int history = 10;    ///< Poses.
  int horizon = 5;     ///< Steps.
  double rate_hz = 0;  ///< Of both; 0 while it is still to be found from the poses.
};

/// What is not set comes from the model, or else from Shape's defaults.
struct ForecastOptions {
  std::optional<Method> method;
  std::optional<int> history;
  std::optional<int> horizon;
  std::optional<double> rate_hz;
  std::filesystem::path model_file;
  std::shared_ptr<const Model> model;  ///< Serves instead of `model_file`.
};

void describe(ForecastOptions& options, OptionTable& table);

/// Parts of describe(), for jobs that make their own models.
void describe_method(ForecastOptions& options, OptionTable& table, std::string help);
void describe_shape(ForecastOptions& options, OptionTable& table);

/// What the options ask for where there is no model.
Shape shape_of(const ForecastOptions& options);

struct WatchOptions {
  static constexpr double kUsualFalseAlarmsPerHour = 10;

  double false_alarms_per_hour = kUsualFalseAlarmsPerHour;
  double min_jump_m = 0.003;
  double max_braking_mps2 = 8;  ///< Tyres on dry asphalt.

  /// Takes the poses as free of faults, so that whatever they do becomes the baseline. For
  /// training.
  bool trusts_poses = false;
};

void describe(WatchOptions& options, OptionTable& table);

}  // namespace navmend::track
