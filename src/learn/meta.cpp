// The paper's metapredictor (its figure 12): one small ReLU network that turns four learners'
// predictions of a target into one. It learns from predictions for rows that the learners had not
// seen, since on their own rows deep trees are perfect, and it would learn to trust them blindly.

#include <algorithm>
#include <array>
#include <cmath>

#include "learn/learners.hpp"
#include "navmend/base/detail/payload.hpp"
#include "navmend/learn/detail/mlp.hpp"

namespace navmend::learn {
namespace {

constexpr std::array kStacked = {Method::kTree, Method::kBagging, Method::kForest, Method::kBoost};
constexpr std::size_t kPredictions = kStacked.size();

using Panel = std::array<RegressorPtr, kPredictions>;

float mean_prediction(const float* predictions) {
  float sum = 0;
  for (std::size_t i = 0; i < kPredictions; ++i) sum += predictions[i];
  return sum / kPredictions;
}

/// The network sees targets at about unit size, and answers with a correction to the learners'
/// mean, so that it starts from a good answer.
struct Scaling {
  float middle = 0;
  float size = 1;

  [[nodiscard]] float to_unit(float value) const { return (value - middle) / size; }
};

class Meta final : public Regressor {
 public:
  explicit Meta(const Shape& shape) : Regressor(shape.method, shape.inputs, shape.outputs) {}

  void predict_row(const float* input, float* output, float* spread) const override {
    Matrix predictions(outputs(), kPredictions);
    std::vector<float> variances(outputs());
    for (std::size_t learner = 0; learner < kPredictions; ++learner) {
      panel[learner]->predict_row(input, output, spread);
      for (std::size_t i = 0; i < outputs(); ++i) {
        predictions.row(i)[learner] = scaling.to_unit(output[i]);
        variances[i] += square(spread[i]);
      }
    }
    network.predict(predictions.row(0), outputs(), output);
    for (std::size_t i = 0; i < outputs(); ++i) {
      const float mean = mean_prediction(predictions.row(i));
      for (std::size_t learner = 0; learner < kPredictions; ++learner) {
        variances[i] += square((predictions.row(i)[learner] - mean) * scaling.size);
      }
      output[i] = scaling.middle + (mean + output[i]) * scaling.size;
      spread[i] = std::sqrt(variances[i] / kPredictions);
    }
  }

  Panel panel;
  Scaling scaling;
  Mlp network;

 private:
  void write_fitted(PayloadWriter& archive) const override {
    archive(scaling.middle, scaling.size, network);
    for (const RegressorPtr& learner : panel) learner->write(archive);
  }
};

/// The four predictions for some targets, each with its true value.
struct Lessons {
  std::vector<float> predictions;
  std::vector<float> truths;
};

Matrix without_rows(MatrixView matrix, std::size_t first, std::size_t end) {
  Matrix rest(0, matrix.columns);
  rest.reserve(matrix.rows - (end - first));
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    if (row < first || row >= end) rest.append(matrix.row(row));
  }
  return rest;
}

/// The folds share out the trees of a learner that averages them. It has most of the cost, and a
/// third of its trees predicts nearly as all of them do.
LearnerOptions options_in_a_fold(Method method, LearnerOptions options) {
  if (method != Method::kBagging && method != Method::kForest) return options;
  constexpr int kLeastTrees = 10;
  const int trees = with_defaults(method, options).n_estimators.value_or(1);
  options.n_estimators = std::min(trees, std::max(trees / options.folds, kLeastTrees));
  return options;
}

/// Fits each learner without a block of rows, and asks it about random targets in that block.
void add_lessons(const Dataset& data, std::size_t fold, const LearnerOptions& options,
                 Progress progress, Lessons& lessons) {
  // Plenty for a network of some 70 weights, and few enough for the paper's 850 epochs.
  constexpr std::size_t kLessonRows = 6000;
  constexpr std::size_t kLessonsPerRow = 4;
  const std::size_t first = fold * data.inputs.rows / options.folds;
  const std::size_t end = (fold + 1) * data.inputs.rows / options.folds;
  const std::size_t asked = std::min(end - first, kLessonRows / options.folds);
  if (asked == 0 || end - first == data.inputs.rows) return;

  const Matrix inputs = without_rows(data.inputs, first, end);
  const Matrix targets = without_rows(data.targets, first, end);
  const auto asked_row = [&](std::size_t i) { return first + i * (end - first) / asked; };
  Matrix questions(0, inputs.columns());
  for (std::size_t i = 0; i < asked; ++i) questions.append(data.inputs.row(asked_row(i)));
  std::array<Matrix, kPredictions> answers;
  for (std::size_t learner = 0; learner < kPredictions; ++learner) {
    answers[learner] =
        fit_checked(kStacked[learner], {inputs.view(), targets.view(), data.target_runs},
                    options_in_a_fold(kStacked[learner], options), progress.part(kPredictions))
            ->predict(questions.view());
  }

  Random random(options.seed, fold);
  for (std::size_t lesson = 0; lesson < asked * kLessonsPerRow; ++lesson) {
    const std::size_t i = lesson / kLessonsPerRow;
    const std::size_t column = random.below(targets.columns());
    const float truth = data.targets.row(asked_row(i))[column];
    if (std::isnan(truth)) continue;
    for (const Matrix& answer : answers) lessons.predictions.push_back(answer.row(i)[column]);
    lessons.truths.push_back(truth);
  }
}

Scaling scaling_of(const std::vector<float>& values) {
  double sum = 0;
  double squares = 0;
  for (const double value : values) sum += value;
  const double mean = sum / static_cast<double>(values.size());
  for (const double value : values) squares += square(value - mean);
  const auto size = static_cast<float>(std::sqrt(squares / static_cast<double>(values.size())));
  return {static_cast<float>(mean), std::isnormal(size) ? size : 1};
}

void teach(Lessons lessons, const LearnerOptions& options, Progress progress, Meta& meta) {
  meta.network = Mlp(kPredictions, options.hidden_size, 1, Activation::kRelu, options.seed);
  if (lessons.truths.empty()) {  // No correction: the plain mean.
    std::fill(meta.network.parameters().begin(), meta.network.parameters().end(), 0);
    return;
  }
  meta.scaling = scaling_of(lessons.truths);
  for (float& prediction : lessons.predictions) prediction = meta.scaling.to_unit(prediction);
  for (std::size_t i = 0; i < lessons.truths.size(); ++i) {
    lessons.truths[i] = meta.scaling.to_unit(lessons.truths[i]) -
                        mean_prediction(&lessons.predictions[i * kPredictions]);
  }
  AdamOptions adam;
  adam.epochs = options.epochs;
  adam.batch_size = 256;
  adam.huber_delta = 0.05F;  // Nearly the absolute error, which the learners are compared by.
  adam.seed = options.seed;
  meta.network.fit({lessons.predictions.data(), lessons.truths.data(), lessons.truths.size()}, adam,
                   progress);
}

}  // namespace

RegressorPtr fit_meta(const Shape& shape, const Dataset& data, const LearnerOptions& options,
                      Progress progress) {
  const Progress per_panel = progress.part(options.folds + 2);  // The last part is the network's.
  Lessons lessons;
  for (int fold = 0; fold < options.folds; ++fold) {
    add_lessons(data, fold, options, per_panel, lessons);
  }
  auto meta = std::make_unique<Meta>(shape);
  parallel_each(2, [&](std::size_t task) {
    if (task == 1) return teach(std::move(lessons), options, per_panel, *meta);
    for (std::size_t learner = 0; learner < kPredictions; ++learner) {
      meta->panel[learner] =
          fit_checked(kStacked[learner], data, options, per_panel.part(kPredictions));
    }
  });
  return meta;
}

RegressorPtr read_meta(const Shape& shape, PayloadReader& archive) {
  auto meta = std::make_unique<Meta>(shape);
  archive(meta->scaling.middle, meta->scaling.size, meta->network);
  require_stored(all_moderate({meta->scaling.middle, meta->scaling.size}) && meta->scaling.size > 0,
                 "a broken scale");
  require_stored(meta->network.inputs() == kPredictions && meta->network.outputs() == 1,
                 "a network of the wrong shape");
  for (std::size_t learner = 0; learner < kPredictions; ++learner) {
    const Shape part = Shape::read(archive);
    require_stored(part.method == kStacked[learner] && part.inputs == shape.inputs &&
                       part.outputs == shape.outputs,
                   "the wrong learners under its network");
    meta->panel[learner] = learner_of(part.method).read(part, archive);
  }
  return meta;
}

}  // namespace navmend::learn
