#include "track/paper/axis_learner.hpp"

#include <numeric>
#include <variant>

#include "navmend/learn/detail/echo_state.hpp"
#include "navmend/learn/detail/mlp.hpp"
#include "navmend/learn/detail/recurrent.hpp"

namespace navmend::track {
namespace {

class ArmaLearner final : public AxisLearner {
 public:
  explicit ArmaLearner(const Shape& shape) : shape_(shape) {}

  void fit(const learn::Stretches& stretches, const TrainOptions& /*options*/,
           learn::Progress progress) override {
    arma_ = learn::Arma::select(stretches, std::min(shape_.history - 1, kMostAr), kMostMa);
    progress.finish();
  }

  [[nodiscard]] Eigen::MatrixXd predict(const Eigen::MatrixXd& moves) const override {
    Eigen::MatrixXd ways(shape_.horizon, moves.cols());
    for (Eigen::Index i = 0; i < moves.cols(); ++i) {
      const auto past = moves.col(i).reverse();
      const std::vector<double> ahead = arma_.forecast({past.begin(), past.end()}, shape_.horizon);
      std::partial_sum(ahead.begin(), ahead.end(), ways.col(i).begin());
    }
    return ways;
  }

  void serialize(Archive& archive) override {
    for (std::vector<double>* coefficients : {&arma_.ar, &arma_.ma}) {
      auto order = static_cast<int>(coefficients->size());
      archive.within(order, 0, kMostAr);
      coefficients->resize(order);
      archive(*coefficients);
    }
  }

 private:
  static constexpr int kMostAr = 20;
  static constexpr int kMostMa = 3;

  Shape shape_;
  learn::Arma arma_;
};

/// A network reads the mean move and then the changes between moves, oldest first, and gives the
/// correction to constant velocity. The paper's networks read positions, which a robot never visits
/// again in the same way.
class NetworkLearner final : public AxisLearner {
 public:
  NetworkLearner(Method method, const Shape& shape) : method_(method), shape_(shape) {}

  void fit(const learn::Stretches& stretches, const TrainOptions& options,
           learn::Progress progress) override {
    AxisExamples examples(stretches, shape_);
    // Motion along an axis is much the same in both directions.
    for (Eigen::Index i = 1; i < examples.moves.cols(); i += 2) {
      examples.moves.col(i) *= -1;
      examples.ways.col(i) *= -1;
    }
    move_m_ = kTinyM + examples.moves.row(0).cwiseAbs().mean();
    change_m_ = kTinyM + (examples.moves.row(0) - examples.moves.row(1)).cwiseAbs().mean();
    const Eigen::MatrixXd misses = examples.ways - steady(examples.moves);
    residuals_m_ = misses.cwiseAbs().rowwise().mean().array() + kTinyM;

    const Eigen::MatrixXf inputs = inputs_from(examples.moves);
    const Eigen::MatrixXf targets = (misses.array().colwise() / residuals_m_).cast<float>();
    const auto rows = static_cast<std::size_t>(inputs.cols());
    units_ = options.hidden_units;
    reservoirs_ = options.reservoirs;
    build(options.seed);
    std::visit(
        [&](auto& network) {
          train(network, {inputs.data(), targets.data(), rows}, options, progress);
        },
        network_);
  }

  [[nodiscard]] Eigen::MatrixXd predict(const Eigen::MatrixXd& moves) const override {
    const Eigen::MatrixXf inputs = inputs_from(moves);
    Eigen::MatrixXf outputs(shape_.horizon, moves.cols());
    std::visit(
        [&](const auto& network) { network.predict(inputs.data(), moves.cols(), outputs.data()); },
        network_);
    return steady(moves) + (outputs.cast<double>().array().colwise() * residuals_m_).matrix();
  }

  void serialize(Archive& archive) override {
    const bool is_loading = units_ == 0;
    archive.within(units_, 1, TrainOptions::kMostUnits);
    archive.within(reservoirs_, 1, TrainOptions::kMostReservoirs);
    if (is_loading) build(0);
    residuals_m_.resize(shape_.horizon);
    archive(move_m_, change_m_, residuals_m_);
    Archive::require(move_m_ >= kTinyM && change_m_ >= kTinyM);
    std::visit(
        [&](auto& network) {
          archive(network);
          Archive::require(fits(network));
        },
        network_);
  }

 private:
  [[nodiscard]] int lags() const { return shape_.history - 1; }

  void build(std::uint64_t seed) {
    if (method_ == Method::kMlp) {
      network_ = learn::Mlp(lags(), units_, shape_.horizon, learn::Activation::kTanh, seed);
    } else if (method_ == Method::kDesn) {
      network_ = learn::EchoState(lags(), reservoirs_, units_, shape_.horizon, seed);
    } else {
      const auto cell = method_ == Method::kLstm ? learn::Cell::kLstm : learn::Cell::kElman;
      network_ = learn::Recurrent(cell, lags(), units_, shape_.horizon, seed);
    }
  }

  [[nodiscard]] static bool fits(const learn::EchoState& /*network*/) { return true; }
  [[nodiscard]] bool fits(const learn::Network& network) const {
    return network.inputs() == lags() && network.outputs() == shape_.horizon;
  }

  static void train(learn::EchoState& network, const learn::Examples& examples,
                    const TrainOptions& /*options*/, learn::Progress progress) {
    network.fit(examples);
    progress.finish();
  }

  static void train(learn::Network& network, const learn::Examples& examples,
                    const TrainOptions& options, learn::Progress progress) {
    // A long log needs fewer passes, though more rows in all.
    const double usual_epochs = 900 / std::sqrt(static_cast<double>(examples.rows));
    learn::AdamOptions adam;
    adam.epochs = options.epochs.value_or(static_cast<int>(std::min(usual_epochs, 60.0)));
    adam.batch_size = 32;
    adam.learning_rate = 0.02F;
    adam.weight_decay = 0.05F;
    adam.huber_delta = 0.2F;
    adam.seed = options.seed;
    network.fit(examples, adam, progress);
  }

  [[nodiscard]] Eigen::MatrixXd steady(const Eigen::MatrixXd& moves) const {
    return Eigen::VectorXd::LinSpaced(shape_.horizon, 1, shape_.horizon).lazyProduct(moves.row(0));
  }

  [[nodiscard]] Eigen::MatrixXf inputs_from(const Eigen::MatrixXd& moves) const {
    constexpr double kLargest = 50;  // RunningErrors sizes. Beyond it lies a glitch.
    const int changes = lags() - 1;
    Eigen::MatrixXd inputs(lags(), moves.cols());
    inputs.row(0) = moves.topRows(lags()).colwise().mean() / move_m_;
    inputs.bottomRows(changes) =
        (moves.topRows(changes) - moves.middleRows(1, changes)).colwise().reverse() / change_m_;
    return (0.5 * inputs.cwiseMax(-kLargest).cwiseMin(kLargest)).cast<float>();
  }

  Method method_;
  Shape shape_;
  int units_ = 0;
  int reservoirs_ = 0;
  double move_m_ = 1;  ///< The usual sizes of the inputs and outputs.
  double change_m_ = 1;
  Eigen::ArrayXd residuals_m_;
  std::variant<learn::Mlp, learn::Recurrent, learn::EchoState> network_;
};

}  // namespace

AxisExamples::AxisExamples(const learn::Stretches& stretches, const Shape& shape) {
  const int lags = shape.history - 1;
  const auto windows_in = [&](const std::vector<double>& stretch) {
    return std::max(0, static_cast<int>(stretch.size()) - lags - shape.horizon + 1);
  };
  Eigen::Index count = 0;
  for (const std::vector<double>& stretch : stretches) count += windows_in(stretch);
  moves.resize(Window::length(shape.history), count);
  ways.resize(shape.horizon, count);

  Eigen::Index column = 0;
  for (const std::vector<double>& stretch : stretches) {
    for (int known = lags; known < lags + windows_in(stretch); ++known, ++column) {
      const auto next = stretch.begin() + known;
      const auto seen = std::min<Eigen::Index>(known, moves.rows());
      auto window = moves.col(column);
      std::reverse_copy(next - seen, next, window.begin());
      window.tail(moves.rows() - seen).setConstant(window.head(seen).mean());
      std::partial_sum(next, next + shape.horizon, ways.col(column).begin());
    }
  }
}

std::shared_ptr<AxisLearner> AxisLearner::make(Method method, const Shape& shape) {
  if (method == Method::kArma) return std::make_shared<ArmaLearner>(shape);
  return std::make_shared<NetworkLearner>(method, shape);
}

}  // namespace navmend::track
