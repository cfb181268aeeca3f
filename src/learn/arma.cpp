#include "navmend/learn/detail/arma.hpp"

#include <algorithm>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/learn/detail/ridge.hpp"

namespace navmend::learn {
namespace {

/// The sum of coefficients[k] times values[t - 1 - k], as far as there are values.
double lagged_sum(const std::vector<double>& coefficients, const std::vector<double>& values,
                  std::size_t t) {
  double sum = 0;
  for (std::size_t k = 0; k < std::min(coefficients.size(), t); ++k) {
    sum += coefficients[k] * values[t - 1 - k];
  }
  return sum;
}

/// Those before the autoregression has its lags count as 0.
std::vector<double> innovations(const Arma& model, const std::vector<double>& values) {
  std::vector<double> errors(values.size());
  for (std::size_t t = model.ar.size(); t < values.size(); ++t) {
    errors[t] = values[t] - lagged_sum(model.ar, values, t) - lagged_sum(model.ma, errors, t);
  }
  return errors;
}

/// Whether a wrong start of the errors dies out by a tenth or more a step: the Schur-Cohn test.
bool forgets_quickly(std::vector<double> ma) {
  constexpr double kLargestRoot = 0.9;
  for (std::size_t k = 0; k < ma.size(); ++k) ma[k] /= std::pow(kLargestRoot, k + 1);
  while (!ma.empty()) {
    const double last = ma.back();
    if (!(std::abs(last) < 1)) return false;
    ma.pop_back();
    const std::vector<double> reversed(ma.rbegin(), ma.rend());
    for (std::size_t k = 0; k < ma.size(); ++k)
      ma[k] = (ma[k] - last * reversed[k]) / (1 - last * last);
  }
  return true;
}

struct ArmaScore {
  double mean_error = 0;  ///< Absolute.
  double count = 0;
};

/// Judges each stretch from its value `first` on.
ArmaScore score_arma(const Arma& model, const Stretches& series, std::size_t first) {
  ArmaScore score;
  for (const std::vector<double>& values : series) {
    const std::vector<double> errors = innovations(model, values);
    for (std::size_t t = first; t < errors.size(); ++t, ++score.count) {
      score.mean_error += std::abs(errors[t]);
    }
  }
  score.mean_error /= std::max(score.count, 1.0);
  return score;
}

/// The change of the coefficients, AR then MA, that would cancel the errors if they were linear.
std::vector<double> gauss_newton_step(const Arma& model, const Stretches& series, double usual) {
  const std::size_t p = model.ar.size();
  const std::size_t q = model.ma.size();
  Ridge regression(static_cast<int>(p + q), 1);
  std::vector<double> slopes(p + q);
  for (const std::vector<double>& values : series) {
    // An error's slopes are lags of the values and errors, filtered by the inverse moving average.
    const std::vector<double> errors = innovations(model, values);
    std::vector<double> by_ar = values;
    std::vector<double> by_ma = errors;
    for (std::size_t t = 0; t < values.size(); ++t) {
      by_ar[t] -= lagged_sum(model.ma, by_ar, t);
      by_ma[t] -= lagged_sum(model.ma, by_ma, t);
      if (t < std::max(p, q)) continue;
      for (std::size_t k = 0; k < p; ++k) slopes[k] = by_ar[t - 1 - k];
      for (std::size_t k = 0; k < q; ++k) slopes[p + k] = by_ma[t - 1 - k];
      regression.add(slopes.data(), &errors[t], 1 / std::max(1.0, std::abs(errors[t]) / usual));
    }
  }
  regression.solve(0.1 * square(usual));
  return regression.coefficients();
}

/// Takes Gauss-Newton steps, shortened where need be, while they lower the error.
Arma refined(Arma model, const Stretches& series) {
  constexpr int kMostSteps = 12;
  constexpr double kLeastGain = 1e-3;
  constexpr int kMostHalvings = 4;
  const std::size_t p = model.ar.size();
  double error = score_arma(model, series, p).mean_error;
  for (int step = 0; step < kMostSteps && error > 0; ++step) {
    const std::vector<double> change = gauss_newton_step(model, series, error);
    const double before = error;
    for (int halvings = 0; halvings <= kMostHalvings && error == before; ++halvings) {
      Arma trial = model;
      for (std::size_t k = 0; k < change.size(); ++k) {
        (k < p ? trial.ar[k] : trial.ma[k - p]) += std::ldexp(change[k], -halvings);
      }
      if (!forgets_quickly(trial.ma)) continue;
      const double tried = score_arma(trial, series, p).mean_error;
      if (tried < error) {
        error = tried;
        model = std::move(trial);
      }
    }
    if (error > (1 - kLeastGain) * before) break;
  }
  return model;
}

}  // namespace

Arma Arma::fit(const Stretches& series, int ar_order, int ma_order) {
  Arma model{std::vector<double>(ar_order), {}};
  if (ar_order > 0) model = refined(std::move(model), series);
  model.ma.resize(ma_order);
  return ma_order > 0 ? refined(std::move(model), series) : model;
}

Arma Arma::select(const Stretches& series, int most_ar_order, int most_ma_order) {
  Arma best;
  double least_criterion = kInf;
  for (int p = 1; p <= most_ar_order; p += 1 + p / 4 + p / 6) {  // 1, 2, 3, 4, 6, 9, 13, ...
    Arma model = fit(series, p, 0);
    for (int q = 0; q <= most_ma_order; ++q) {
      model.ma.resize(q);
      if (q > 0) model = refined(std::move(model), series);
      // With Laplace errors, which suit robots better than normal ones.
      const auto [mean_error, count] = score_arma(model, series, most_ar_order);
      const double criterion =
          2 * count * std::log(mean_error + 1e-300) + (p + q) * std::log(count + 1);
      if (criterion < least_criterion) {
        least_criterion = criterion;
        best = model;
      }
    }
  }
  return best;
}

std::vector<double> Arma::forecast(std::vector<double> past, int steps) const {
  std::vector<double> errors = innovations(*this, past);
  for (int step = 0; step < steps; ++step) {
    past.push_back(lagged_sum(ar, past, past.size()) + lagged_sum(ma, errors, errors.size()));
    errors.push_back(0);
  }
  return {past.end() - steps, past.end()};
}

}  // namespace navmend::learn
