#include "gnss/offline/tuning.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "navmend/core/detail/calibrator.hpp"

namespace navmend::gnss {
namespace {

constexpr std::size_t kMaxTrials = 1500;
constexpr std::size_t kPointsPerTrial = 4;
constexpr float kLeastDistinctTrials = 3;  // Trials that do not overlap.
constexpr std::size_t kLeastTrialPoints = 20;
constexpr Eigen::Index kFolds = 5;
constexpr int kReweightings = 3;
constexpr std::array<double, 6> kRidges = {1e-4, 1e-3, 1e-2, 1e-1, 1, 30};
constexpr double kSmallTerm = 0.01;  // Of the mean square term. Smaller ones are held near 0.
constexpr double kSmallError = 0.2;  // Of the mean error. Smaller ones weigh no more.
constexpr double kRefitGain = 0.96;  // The final fit has all folds, so held-out errors overstate.
constexpr std::size_t kDepthBins = 5;
constexpr float kTriedTimes = 2.5F;  // A manoeuvre counts as tried after so many separate trials.
constexpr float kMostUntriedShare = 0.15F;

/// A withheld fix of a trial gap.
struct TrialPoint {
  Gap::Candidates made;
  Vec2 true_m;
  float depth;
  float unsteadiness_m;
};

struct TrialGaps {
  std::size_t count = 0;
  std::vector<TrialPoint> points;          ///< In order of time.
  std::vector<Gap::Manoeuvre> manoeuvres;  ///< Of each gap, as are the closure errors.
  std::vector<float> closures_m;
  float distinct = 0;
};

void cut_trial(const FixTrack& track, std::size_t before, const GapKind& kind, TrialGaps& trials) {
  const float duration_s = kind.duration_s;
  const float period_s = kind.period_s;
  const Time due = track[before].fix.time + from_seconds(duration_s - period_s / 2);
  const auto first = track.begin() + static_cast<std::ptrdiff_t>(before);
  const auto last = std::partition_point(
      first, track.end(), [&](const TrackPoint& point) { return point.fix.time < due; });
  if (last == track.end() || !first->trusted || !last->trusted || last - first < 2) return;
  if (seconds(last->fix.time - due) > period_s + duration_s / 4) return;

  const auto inside = static_cast<std::size_t>(last - first) - 1;
  const Gap gap(track, before, before + inside + 1, period_s, kind.inputs);
  if (gap.inputs().tied() != kind.inputs.tied()) return;
  trials.manoeuvres.push_back(gap.manoeuvre());
  trials.closures_m.push_back(gap.closure_error_m());
  const std::size_t stride = (inside + kPointsPerTrial - 1) / kPointsPerTrial;
  for (std::size_t i = ++trials.count % stride; i < inside; i += stride) {
    const Fix& fix = track[before + 1 + i].fix;
    if (!track[before + 1 + i].trusted) continue;
    const float share = gap.share(fix.time);
    trials.points.push_back({gap.at(fix.time), gap.plane().offset_m(gap.plane().locate(fix)),
                             4 * share * (1 - share), gap.unsteadiness_m()});
  }
}

TrialGaps cut_trials(const std::vector<FixTrack>& tracks, const GapKind& kind) {
  std::size_t epochs = 0;
  for (const FixTrack& track : tracks) epochs += track.size();
  const std::size_t stride = epochs / kMaxTrials + 1;
  TrialGaps trials;
  for (const FixTrack& track : tracks) {
    for (std::size_t i = 0; i < track.size(); i += stride) cut_trial(track, i, kind, trials);
  }
  const float spacing_s = static_cast<float>(stride) * kind.period_s;
  trials.distinct = static_cast<float>(trials.count) * std::min(spacing_s / kind.duration_s, 1.0F);
  return trials;
}

/// The corrections and what they should add up to, ahead or sideways.
struct AxisProblem {
  AxisProblem(const std::vector<TrialPoint>& points, float Vec2::*axis)
      : terms(points.size(), Gap::kTerms), targets(points.size()) {
    for (Eigen::Index row = 0; row < terms.rows(); ++row) {
      const TrialPoint& point = points[row];
      const Vec2 turn = point.made.ahead.conj();
      targets[row] = ((point.true_m - point.made.base_m) * turn).*axis;
      for (Eigen::Index i = 0; i < terms.cols(); ++i)
        terms(row, i) = (point.made.terms_m[i] * turn).*axis;
    }
    residuals = targets;
  }

  /// Weighted ridge regression, with the ridge that does best on held-out stretches of the log.
  /// Leaves those stretches' errors in `residuals`.
  GapModel::Weights fit(const Eigen::VectorXd& row_weights);

  Eigen::MatrixXd terms;
  Eigen::VectorXd targets;
  Eigen::VectorXd residuals;
};

GapModel::Weights AxisProblem::fit(const Eigen::VectorXd& row_weights) {
  const auto fold = [&](auto&& rows, Eigen::Index k) {
    const Eigen::Index first = k * terms.rows() / kFolds;
    return rows.middleRows(first, (k + 1) * terms.rows() / kFolds - first);
  };
  // The last column of each is the right-hand side.
  Eigen::MatrixXd weighted(terms.rows(), terms.cols() + 1);
  weighted << terms, targets;
  weighted = row_weights.asDiagonal() * weighted;
  std::array<Eigen::MatrixXd, kFolds> sums;
  Eigen::MatrixXd total = Eigen::MatrixXd::Zero(terms.cols(), weighted.cols());
  for (Eigen::Index k = 0; k < kFolds; ++k)
    total += sums[k] = fold(terms, k).transpose() * fold(weighted, k);

  const auto solve = [&](const Eigen::MatrixXd& sum, double ridge) -> Eigen::VectorXd {
    Eigen::MatrixXd gram = sum.leftCols(terms.cols());
    gram.diagonal().array() +=
        ridge * (total.diagonal().array() + kSmallTerm * total.diagonal().mean()) + 1e-9;
    return gram.llt().solve(sum.col(terms.cols()));
  };
  double best_ridge = kRidges.back();
  double least_cost = kInf;
  for (const double ridge : kRidges) {
    Eigen::VectorXd missed = targets;
    for (Eigen::Index k = 0; k < kFolds; ++k)
      fold(missed, k) -= fold(terms, k) * solve(total - sums[k], ridge);
    if (const double cost = missed.cwiseAbs().sum(); cost < least_cost) {
      least_cost = cost;
      best_ridge = ridge;
      residuals = missed;
    }
  }
  GapModel::Weights weights;
  Eigen::Map<Eigen::VectorXf>(weights.data(), terms.cols()) =
      solve(total, best_ridge).cast<float>();
  return weights;
}

/// Fits the weights to the least mean error. Returns each point's held-out error.
Eigen::VectorXd fit_weights(const std::vector<TrialPoint>& points, GapModel& model) {
  AxisProblem ahead(points, &Vec2::x);
  AxisProblem sideways(points, &Vec2::y);
  const auto errors_m = [&]() -> Eigen::VectorXd {
    return (ahead.residuals.array().square() + sideways.residuals.array().square()).sqrt();
  };
  for (int round = 0; round < kReweightings; ++round) {
    const Eigen::VectorXd last_m = errors_m();
    const Eigen::VectorXd row_weights =
        (last_m.array() + kSmallError * last_m.mean() + 1e-4).inverse();
    model.ahead = ahead.fit(row_weights);
    model.sideways = sideways.fit(row_weights);
  }
  return errors_m();
}

/// The value that this share of them exceed.
float exceeded_by(float share, std::vector<float> values) {
  const auto nth =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size()));
  std::nth_element(values.begin(), nth, values.end(), std::greater<>());
  return *nth;
}

void note_what_was_tried(const TrialGaps& trials, GapModel& model) {
  model.median_closure_m = exceeded_by(0.5F, trials.closures_m);
  const float share = std::min(kTriedTimes / trials.distinct, kMostUntriedShare);
  for (std::size_t i = 0; i < model.tried_manoeuvre.size(); ++i) {
    std::vector<float> values(trials.manoeuvres.size());
    std::transform(trials.manoeuvres.begin(), trials.manoeuvres.end(), values.begin(),
                   [i](const Gap::Manoeuvre& manoeuvre) { return manoeuvre[i]; });
    model.tried_manoeuvre[i] = exceeded_by(share, std::move(values));
  }
}

void fit_bound(const TrialGaps& trials, const Eigen::VectorXd& errors_m, GapModel& model) {
  for (const TrialPoint& point : trials.points) {
    model.usual_unsteadiness_m += point.unsteadiness_m;
    model.most_unsteadiness_m = std::max(model.most_unsteadiness_m, point.unsteadiness_m);
  }
  model.usual_unsteadiness_m /= static_cast<float>(trials.points.size());
  std::vector<Calibrator> calibrators(kDepthBins, Calibrator(0, kMaxTrials * kPointsPerTrial));
  std::array<float, kDepthBins> depth_sums{};
  for (std::size_t i = 0; i < trials.points.size(); ++i) {
    const TrialPoint& point = trials.points[i];
    const auto bin = std::min(static_cast<std::size_t>(point.depth * kDepthBins), kDepthBins - 1);
    calibrators[bin].observe(static_cast<float>(errors_m[static_cast<Eigen::Index>(i)]),
                             model.scale_m(point.unsteadiness_m));
    depth_sums[bin] += point.depth;
  }
  for (std::size_t bin = 0; bin < kDepthBins; ++bin) {
    const std::uint32_t count = calibrators[bin].count();
    if (count == 0) continue;
    const float shallower = model.knots.empty() ? 0 : model.knots.back().factor;
    model.knots.push_back({depth_sums[bin] / static_cast<float>(count),
                           std::max(calibrators[bin].bound(), shallower)});
  }
}

}  // namespace

std::optional<GapModel> tune_gap_model(const std::vector<FixTrack>& tracks, const GapKind& kind) {
  const TrialGaps trials = cut_trials(tracks, kind);
  if (trials.distinct < kLeastDistinctTrials || trials.points.size() < kLeastTrialPoints)
    return std::nullopt;

  GapModel model;
  model.duration_s = kind.duration_s;
  Eigen::VectorXd errors_m(trials.points.size());
  if (kind.is_linear) {
    std::transform(
        trials.points.begin(), trials.points.end(), errors_m.begin(),
        [](const TrialPoint& point) { return (point.true_m - point.made.chord_m).norm(); });
  } else {
    errors_m = fit_weights(trials.points, model);
  }
  model.mean_error_m = static_cast<float>(errors_m.mean());
  fit_bound(trials, errors_m * (kind.is_linear ? 1 : kRefitGain), model);
  note_what_was_tried(trials, model);
  return model;
}

}  // namespace navmend::gnss
