#include "navmend/learn/detail/ridge.hpp"

#include <Eigen/Cholesky>

namespace navmend::learn {

Ridge::Ridge(int inputs, int outputs)
    : inputs_(inputs),
      outputs_(outputs),
      sums_(inputs * (inputs + outputs)),
      coefficients_(inputs * outputs) {}

void Ridge::add(const double* inputs, const double* targets, double weight) {
  for (int i = 0; i < inputs_; ++i) {
    double* __restrict sums = &sums_[i * (inputs_ + outputs_)];
    const double factor = weight * inputs[i];
    for (int j = i; j < inputs_; ++j) sums[j] += factor * inputs[j];
    for (int k = 0; k < outputs_; ++k) sums[inputs_ + k] += factor * targets[k];
  }
}

void Ridge::forget(double share) {
  // Sums that nothing is added to would decay into denormal numbers, which are very slow.
  constexpr double kNegligible = 1e-100;
  for (double& sum : sums_) sum = std::abs(sum) < kNegligible ? 0 : sum * share;
}

void Ridge::solve(double penalty) {
  constexpr double kRoundingGuard = 1e-11;  // Of the diagonal, for inputs that repeat each other.
  const Eigen::Map<const Eigen::MatrixXd> sums(sums_.data(), inputs_ + outputs_, inputs_);
  Eigen::MatrixXd gram = sums.topRows(inputs_);
  gram.diagonal() = gram.diagonal().array() * (1 + kRoundingGuard) + penalty;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factors(gram);
  if (factors.info() != Eigen::Success) return;
  const Eigen::MatrixXd solution = factors.solve(sums.bottomRows(outputs_).transpose());
  if (solution.allFinite()) std::copy_n(solution.data(), solution.size(), coefficients_.begin());
}

void Ridge::predict(const double* inputs, double* outputs) const {
  using Values = Eigen::Map<const Eigen::VectorXd>;
  for (int k = 0; k < outputs_; ++k) {
    outputs[k] = Values(&coefficients_[k * inputs_], inputs_).dot(Values(inputs, inputs_));
  }
}

}  // namespace navmend::learn
