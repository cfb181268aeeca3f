#include "navmend/learn/regressor.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "learn/learners.hpp"
#include "learn/trees/leaf_kernel.hpp"
#include "navmend/base/detail/model_file.hpp"
#include "navmend/base/detail/payload.hpp"

namespace navmend::learn {
namespace {

constexpr const char* kRegressorKind = "regressor";
constexpr std::uint32_t kRegressorVersion = 1;

void require_inputs(MatrixView rows) {
  if (all_moderate(rows.values, rows.rows * rows.columns)) return;
  throw UsageError(
      fmt::format("the inputs must be finite and at most {:g} in size", kLargestValue));
}

void require_targets(MatrixView rows) {
  int too_large = 0;
  for (std::size_t i = 0; i < rows.rows * rows.columns; ++i) {
    too_large |= static_cast<int>(std::abs(rows.values[i]) > kLargestValue);
  }
  if (too_large == 0) return;
  throw UsageError(
      fmt::format("the targets must be NaN, or finite and at most {:g} in size", kLargestValue));
}

void require_dataset(const Dataset& data) {
  const auto& [inputs, targets, runs] = data;
  if (inputs.rows != targets.rows) {
    throw UsageError(
        fmt::format("there are {} rows of inputs, and {} of targets", inputs.rows, targets.rows));
  }
  if (inputs.rows == 0 || inputs.rows > kMostRows) {
    throw UsageError(fmt::format("there are {} rows; expected 1 to {}", inputs.rows, kMostRows));
  }
  for (const std::size_t columns : {inputs.columns, targets.columns}) {
    if (columns > 0 && columns <= kMostColumns) continue;
    throw UsageError(fmt::format("there are {} columns; expected 1 to {}", columns, kMostColumns));
  }
  if (!runs.empty() &&
      std::accumulate(runs.begin(), runs.end(), std::size_t{0}) != targets.columns) {
    throw UsageError(fmt::format("the runs do not add up to the {} targets", targets.columns));
  }
  require_inputs(inputs);
  require_targets(targets);
}

}  // namespace

bool all_moderate(const float* values, std::size_t count) {
  return all_within(values, count, kLargestValue);
}

Matrix Regressor::predict(MatrixView rows) const {
  Matrix predicted(rows.rows, outputs_);
  predict(rows, predicted.row(0));
  return predicted;
}

void Regressor::predict(MatrixView rows, float* predicted) const {
  if (rows.columns != inputs_) {
    throw UsageError(
        fmt::format("the rows have {} inputs, and the model takes {}", rows.columns, inputs_));
  }
  parallel_blocks(rows.rows, [&](std::size_t first, std::size_t count) {
    std::vector<float> spread(outputs_);
    for (std::size_t row = first; row < first + count; ++row) {
      require_inputs(rows.slice(row, 1));  // Here, so that a row is fetched from memory once.
      predict_row(rows.row(row), predicted + row * outputs_, spread.data());
    }
  });
}

RegressorPtr fit_checked(Method method, const Dataset& data, const LearnerOptions& options,
                         Progress progress) {
  const Shape shape{method, static_cast<std::uint32_t>(data.inputs.columns),
                    static_cast<std::uint32_t>(data.targets.columns)};
  return learner_of(method).fit(shape, data, with_defaults(method, options), progress);
}

RegressorPtr fit(Method method, const Dataset& data, const LearnerOptions& options,
                 Monitor& monitor) {
  require_dataset(data);
  RegressorPtr fitted;
  Progress::follow(monitor, "Training", [&](Progress progress) {
    fitted = fit_checked(method, data, options, progress);
  });
  return fitted;
}

void Regressor::write(PayloadWriter& archive) const {
  archive(method_, static_cast<std::uint32_t>(inputs_), static_cast<std::uint32_t>(outputs_));
  write_fitted(archive);
}

Shape Shape::read(PayloadReader& archive) {
  Shape shape;
  archive(shape.method, shape.inputs, shape.outputs);
  require_stored(static_cast<std::size_t>(shape.method) < methods().size(), "an unknown method");
  require_stored(std::min(shape.inputs, shape.outputs) > 0 &&
                     std::max(shape.inputs, shape.outputs) <= kMostColumns,
                 "an impossible number of columns");
  return shape;
}

RegressorPtr Regressor::read(PayloadReader& archive) {
  const Shape shape = Shape::read(archive);
  return learner_of(shape.method).read(shape, archive);
}

std::string to_bytes(const Regressor& regressor) {
  ModelFile model{kRegressorKind, kRegressorVersion, {}};
  PayloadWriter archive(model.payload);
  regressor.write(archive);
  return to_bytes(model);
}

RegressorPtr regressor_from_bytes(const std::string& bytes) {
  const std::filesystem::path name = "the stored regressor";
  const ModelFile model = parse_model(bytes, name, kRegressorKind, kRegressorVersion);
  return read_payload(model.payload, name, Regressor::read);
}

}  // namespace navmend::learn
