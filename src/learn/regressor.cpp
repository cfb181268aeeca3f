#include "navmend/learn/regressor.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <numeric>

#include "learn/learners.hpp"
#include "navmend/base/model_file.hpp"
#include "navmend/base/payload.hpp"

namespace navmend::learn {
namespace {

constexpr const char* kRegressorKind = "regressor";
constexpr std::uint32_t kRegressorVersion = 1;

void require_values(MatrixView matrix, std::string_view name, bool may_be_unknown) {
  std::atomic<bool> valid = true;
  parallel_blocks(matrix.rows, [&](std::size_t first, std::size_t count) {
    const float* values = matrix.row(first);
    const std::size_t size = count * matrix.columns;
    int too_large = 0;
    for (std::size_t i = 0; may_be_unknown && i < size; ++i) {
      too_large |= static_cast<int>(std::abs(values[i]) > kLargestValue);
    }
    if (may_be_unknown ? too_large != 0 : !all_moderate(values, size)) valid = false;
  });
  if (valid) return;
  throw UsageError(fmt::format("the {} must be {}finite and at most {:g} in size", name,
                               may_be_unknown ? "NaN, or " : "", kLargestValue));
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
  require_values(inputs, "inputs", false);
  require_values(targets, "targets", true);
}

}  // namespace

bool all_moderate(const float* values, std::size_t count) {
  int moderate = 1;
  for (std::size_t i = 0; i < count; ++i) {
    moderate &= static_cast<int>(std::abs(values[i]) <= kLargestValue);
  }
  return moderate != 0;
}

Matrix Regressor::predict(MatrixView rows) const {
  if (rows.columns != inputs_) {
    throw UsageError(
        fmt::format("the rows have {} inputs, and the model takes {}", rows.columns, inputs_));
  }
  require_values(rows, "inputs", false);
  Matrix predicted(rows.rows, outputs_);
  parallel_blocks(rows.rows, [&](std::size_t first, std::size_t count) {
    std::vector<float> spread(outputs_);
    for (std::size_t row = first; row < first + count; ++row) {
      predict_row(rows.row(row), predicted.row(row), spread.data());
    }
  });
  return predicted;
}

RegressorPtr fit_checked(Method method, const Dataset& data, const LearnerOptions& options,
                         Progress progress) {
  const LearnerOptions full = with_defaults(method, options);
  switch (method) {
    case Method::kAdaBoost:
      return fit_adaboost(data, full, progress);
    case Method::kBoost:
      return fit_boost(data, full, progress);
    case Method::kKnn:
      return fit_knn(data, full);
    case Method::kMeta:
      return fit_meta(data, options, progress);
    default:
      return fit_forest(method, data, full, progress);
  }
}

RegressorPtr fit(Method method, const Dataset& data, const LearnerOptions& options,
                 Monitor& monitor) {
  require_dataset(data);
  Progress::Tally tally(monitor);
  return fit_checked(method, data, options, Progress(tally));
}

void Regressor::write(PayloadWriter& archive) const {
  archive(method_, static_cast<std::uint32_t>(inputs_), static_cast<std::uint32_t>(outputs_));
  write_fitted(archive);
}

Shape Shape::read(PayloadReader& archive) {
  Shape shape;
  archive(shape.method, shape.inputs, shape.outputs);
  require_stored(shape.method <= Method::kMeta, "an unknown method");
  require_stored(std::min(shape.inputs, shape.outputs) > 0 &&
                     std::max(shape.inputs, shape.outputs) <= kMostColumns,
                 "an impossible number of columns");
  return shape;
}

RegressorPtr read_fitted(const Shape& shape, PayloadReader& archive) {
  switch (shape.method) {
    case Method::kAdaBoost:
      return read_adaboost(shape, archive);
    case Method::kBoost:
      return read_boost(shape, archive);
    case Method::kKnn:
      return read_knn(shape, archive);
    case Method::kMeta:
      return read_meta(shape, archive);
    default:
      return read_forest(shape, archive);
  }
}

RegressorPtr Regressor::read(PayloadReader& archive) {
  return read_fitted(Shape::read(archive), archive);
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
