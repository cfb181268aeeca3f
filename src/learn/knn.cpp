// The mean of the k nearest rows, the paper's section III-E.

#include "learn/learners.hpp"
#include "learn/neighbor_index.hpp"
#include "learn/trees/target_table.hpp"
#include "navmend/base/detail/payload.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

class Knn final : public Regressor {
 public:
  Knn(const Shape& shape, std::uint32_t neighbors, float power, std::vector<float> rows,
      TargetTable targets)
      : Regressor(shape.method, shape.inputs, shape.outputs),
        neighbors_(neighbors),
        power_(power),
        rows_(std::move(rows)),
        targets_(std::move(targets)),
        index_({rows_.data(), targets_.rows(), shape.inputs}, power) {}

  void predict_row(const float* input, float* output, float* spread) const override {
    std::vector<Vote> votes;
    for (const std::uint32_t row : index_.nearest(input, neighbors_)) votes.push_back({row, 1});
    targets_.blend(votes, output, spread);
  }

 private:
  void write_fitted(PayloadWriter& archive) const override {
    archive(neighbors_, power_, rows_, targets_);
  }

  std::uint32_t neighbors_;
  float power_;
  std::vector<float> rows_;
  TargetTable targets_;
  NeighborIndex index_;  ///< Not stored: it is quick to build, and so free to change.
};

float minkowski_power(const LearnerOptions& options) {
  if (options.metric == Metric::kEuclidean) return 2;
  if (options.metric == Metric::kManhattan) return 1;
  return options.metric == Metric::kChebyshev ? kInff : static_cast<float>(options.p);
}

}  // namespace

RegressorPtr fit_knn(const Shape& shape, const Dataset& data, const LearnerOptions& options,
                     Progress /*progress*/) {
  std::vector<float> rows;
  TargetTable targets;
  parallel_each(2, [&](std::size_t task) {
    if (task == 0) rows.assign(data.inputs.values, data.inputs.row(data.inputs.rows));
    if (task == 1) targets = TargetTable(data.targets);
  });
  return std::make_unique<Knn>(shape, std::min<std::size_t>(options.n_neighbors, data.inputs.rows),
                               minkowski_power(options), std::move(rows), std::move(targets));
}

RegressorPtr read_knn(const Shape& shape, PayloadReader& archive) {
  std::uint32_t neighbors = 0;
  float power = 0;
  std::vector<float> rows;
  TargetTable targets;
  archive(neighbors, power, rows, targets);
  targets.require_valid(shape.outputs);
  require_stored(rows.size() == targets.rows() * shape.inputs && all_moderate(rows),
                 "broken rows of inputs");
  require_stored(neighbors > 0 && neighbors <= targets.rows(), "a wrong number of neighbours");
  require_stored(power >= 1, "an unknown distance");
  return std::make_unique<Knn>(shape, neighbors, power, std::move(rows), std::move(targets));
}

}  // namespace navmend::learn
