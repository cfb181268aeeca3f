#pragma once

#include <memory>

#include "learn/tasks.hpp"
#include "navmend/learn/regressor.hpp"

/// What fit() and Regressor::read() choose among. The fit functions take checked data, and options
/// from with_defaults(); the read functions take what write_fitted() wrote, and throw Error.
namespace navmend::learn {

using RegressorPtr = std::unique_ptr<Regressor>;

/// What is stored in front of every regressor.
struct Shape {
  Method method = Method::kTree;
  std::uint32_t inputs = 0;
  std::uint32_t outputs = 0;

  static Shape of(Method method, const Dataset& data) {
    return {method, static_cast<std::uint32_t>(data.inputs.columns),
            static_cast<std::uint32_t>(data.targets.columns)};
  }
  static Shape read(PayloadReader& archive);
};

/// Tree, bagging and forest.
RegressorPtr fit_forest(Method method, const Dataset& data, const LearnerOptions& options,
                        Progress progress);
RegressorPtr fit_adaboost(const Dataset& data, const LearnerOptions& options, Progress progress);
RegressorPtr fit_boost(const Dataset& data, const LearnerOptions& options, Progress progress);
RegressorPtr fit_knn(const Dataset& data, const LearnerOptions& options);
/// Takes the options as the user gave them, so that each of its learners has its own defaults.
RegressorPtr fit_meta(const Dataset& data, const LearnerOptions& options, Progress progress);

/// Any method, with the options as the user gave them.
RegressorPtr fit_checked(Method method, const Dataset& data, const LearnerOptions& options,
                         Progress progress);

RegressorPtr read_forest(const Shape& shape, PayloadReader& archive);
RegressorPtr read_adaboost(const Shape& shape, PayloadReader& archive);
RegressorPtr read_boost(const Shape& shape, PayloadReader& archive);
RegressorPtr read_knn(const Shape& shape, PayloadReader& archive);
RegressorPtr read_meta(const Shape& shape, PayloadReader& archive);
RegressorPtr read_fitted(const Shape& shape, PayloadReader& archive);

/// Whether every value is a number of at most kLargestValue in size.
bool all_moderate(const float* values, std::size_t count);
inline bool all_moderate(const std::vector<float>& values) {
  return all_moderate(values.data(), values.size());
}

}  // namespace navmend::learn
