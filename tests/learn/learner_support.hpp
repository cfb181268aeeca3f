#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/learn/regressor.hpp"

namespace navmend::learn {

/// From "NAME=VALUE NAME=VALUE".
inline LearnerOptions options_from(const std::string& settings) {
  LearnerOptions options;
  OptionTable table;
  describe(options, table);
  for (const std::string_view setting : split(settings, ' ')) {
    table.set(split(setting, '=').at(0), split(setting, '=').at(1));
  }
  return options;
}

inline Matrix matrix_of(const std::vector<std::vector<float>>& rows) {
  Matrix matrix(0, rows.at(0).size());
  for (const std::vector<float>& row : rows) matrix.append(row.data());
  return matrix;
}

struct Problem {
  Matrix inputs;
  Matrix targets;

  [[nodiscard]] std::unique_ptr<Regressor> fit(Method method, const std::string& settings) const {
    return learn::fit(method, {inputs.view(), targets.view()}, options_from(settings));
  }

  [[nodiscard]] double mean_error(const Regressor& regressor) const {
    const Matrix predicted = regressor.predict(inputs.view());
    double sum = 0;
    for (std::size_t i = 0; i < targets.values().size(); ++i) {
      sum += std::abs(predicted.values()[i] - targets.values()[i]);
    }
    return sum / static_cast<double>(targets.values().size());
  }
};

/// A wave of random phase and height, seen at `inputs` places and wanted at `targets` others.
/// Always guessing the mean is 0.8 off.
inline Problem waves(std::size_t rows, std::uint64_t seed, std::size_t inputs = 10,
                     std::size_t targets = 19) {
  Problem problem{{rows, inputs}, {rows, targets}};
  Random random(seed);
  for (std::size_t row = 0; row < rows; ++row) {
    const double phase = random.uniform(0, 6.28);
    const double level = random.uniform(4, 6);
    for (std::size_t i = 0; i < inputs + targets; ++i) {
      (i < inputs ? problem.inputs.row(row)[i] : problem.targets.row(row)[i - inputs]) =
          static_cast<float>(level + std::sin(phase + 0.3 * static_cast<double>(i)) +
                             random.normal(0, 0.01));
    }
  }
  return problem;
}

inline auto are_near(const std::vector<float>& expected, float tolerance = 1e-3F) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

}  // namespace navmend::learn
