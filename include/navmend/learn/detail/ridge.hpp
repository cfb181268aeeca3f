#pragma once

#include <vector>

namespace navmend::learn {

/// Weighted ridge regression without an intercept, from running sums: rows may come one at a time
/// and for ever. It predicts zeros until the first solve().
class Ridge {
 public:
  Ridge(int inputs, int outputs);

  [[nodiscard]] int inputs() const { return inputs_; }

  void add(const double* inputs, const double* targets, double weight = 1);

  /// Multiplies the weight of every row so far by `share`.
  void forget(double share);

  /// Minimises the weighted squared errors plus `penalty` times the squared coefficients. Sums
  /// that have no solution leave the coefficients as they were.
  void solve(double penalty);

  void predict(const double* inputs, double* outputs) const;

  /// Those of the first output, then those of the next.
  [[nodiscard]] const std::vector<double>& coefficients() const { return coefficients_; }

  /// Load into a regression of the same size.
  template <class Archive>
  void serialize(Archive& archive) {
    for (int i = 0; i < inputs_; ++i) {
      for (int j = i; j < inputs_ + outputs_; ++j) archive(sums_[i * (inputs_ + outputs_) + j]);
    }
    serialize_coefficients(archive);
  }

  /// Enough for a regression that will learn no more.
  template <class Archive>
  void serialize_coefficients(Archive& archive) {
    for (double& value : coefficients_) archive(value);
  }

 private:
  int inputs_;
  int outputs_;
  std::vector<double> sums_;  ///< Per input: its products with the inputs from it on, and targets.
  std::vector<double> coefficients_;
};

}  // namespace navmend::learn
