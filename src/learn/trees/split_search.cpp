#include "learn/trees/split_search.hpp"

#include <algorithm>
#include <numeric>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {

SplitSearch::SplitSearch(const TreeTask& task, std::uint64_t seed)
    : task_(task), random_(seed), inputs_(task.features.inputs()) {
  std::iota(inputs_.begin(), inputs_.end(), 0);
  random_.shuffle(inputs_);
  if (task.features.is_binned() && task.options.target_components > 0 &&
      task.options.splitter == Splitter::kBest) {
    kernel_.reset(new KernelNode);  // NOLINT(modernize-make-unique): that would zero 150 kB.
  }
}

std::optional<Cut> SplitSearch::find(const std::uint32_t* rows, std::size_t count) {
  if (!sample(rows, count)) return std::nullopt;
  const bool use_kernel = kernel_ && total_weight_ <= kMostKernelWeight;
  if (!(use_kernel ? prepare_kernel() : prepare_exact())) return std::nullopt;

  // As in scikit-learn, the search goes on past max_features until some input can be cut.
  const std::size_t batch = task_.options.max_features.value_or(MaxFeatures{}).of(inputs_.size());
  for (std::size_t first = 0; first < inputs_.size(); first += batch) {
    const std::size_t size = std::min(batch, inputs_.size() - first);
    draw_inputs(first, size);
    const Candidate best = use_kernel ? search_kernel(first, size) : search_exact(first, size);
    if (best.gain == 0) continue;
    if (best.gain * thinning_ > task_.least_gain) return best.cut;
    break;
  }
  return std::nullopt;
}

// Systematic resampling: marks at equal steps along the rows' weights, from a random start.
bool SplitSearch::sample(const std::uint32_t* rows, std::size_t count) {
  std::uint64_t total = 0;
  int learnt_from = 0;
  for (std::size_t i = 0; i < count; ++i) {
    total += task_.weights[rows[i]];
    learnt_from += static_cast<int>(task_.weights[rows[i]] > 0);
  }
  if (learnt_from < task_.options.min_samples_split) return false;

  const auto most = static_cast<std::uint64_t>(task_.options.max_split_rows);
  total_weight_ = most == 0 ? total : std::min(total, most);
  thinning_ = static_cast<double>(total) / total_weight_;
  constexpr int kFractionBits = 32;
  const std::uint64_t marks_per_weight = (std::uint64_t{total_weight_} << kFractionBits) / total;
  std::uint64_t position = random_.bits() >> kFractionBits;
  rows_.resize(std::min<std::size_t>(count, total_weight_) + 1);
  weights_.resize(rows_.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t before = position >> kFractionBits;
    position += task_.weights[rows[i]] * marks_per_weight;
    const auto marks = static_cast<std::uint32_t>((position >> kFractionBits) - before);
    rows_[kept] = rows[i];
    weights_[kept] = marks;
    kept += static_cast<std::size_t>(marks > 0);
  }
  rows_.resize(kept);
  total_weight_ = position >> kFractionBits;
  return kept > 1;
}

void SplitSearch::draw_inputs(std::size_t first, std::size_t count) {
  if (first + count == inputs_.size()) return;
  for (std::size_t i = first; i < first + count; ++i) {
    std::swap(inputs_[i], inputs_[i + random_.below(inputs_.size() - i)]);
  }
}

// About the node's mean the two sides' sums are s and -s, so the gain is |s|^2 times this.
double SplitSearch::gain_factor(double left_weight) const {
  const double right_weight = total_weight_ - left_weight;
  if (std::min(left_weight, right_weight) * thinning_ < task_.options.min_samples_leaf) return 0;
  const double penalty = task_.l2_penalty / thinning_;
  return (total_weight_ + 2 * penalty) / ((left_weight + penalty) * (right_weight + penalty));
}

bool SplitSearch::prepare_kernel() {
  kernel_->rows = rows_.data();
  kernel_->weights = weights_.data();
  kernel_->count = rows_.size();
  kernel_->total_weight = total_weight_;
  kernel_scale_ = center_targets(task_.targets.values, *kernel_);
  for (std::uint32_t left = 1; 2 * left <= total_weight_; ++left) {
    kernel_->gain_factors[left] = kernel_->gain_factors[total_weight_ - left] =
        static_cast<float>(gain_factor(left));
  }
  return kernel_scale_ > 0;
}

SplitSearch::Candidate SplitSearch::search_kernel(std::size_t first, std::size_t count) {
  columns_.resize(count);
  for (std::size_t i = 0; i < count; ++i) columns_[i] = task_.features.column(inputs_[first + i]);
  while (columns_.size() % kInputsAtOnce != 0) columns_.push_back(columns_.front());
  const KernelSplit split = search_bins(columns_.data(), count, *kernel_);
  if (split.gain == 0) return {};
  return {task_.features.cut_between(inputs_[first + split.index], static_cast<float>(split.below),
                                     static_cast<float>(split.above)),
          split.gain / square(double{kernel_scale_})};
}

bool SplitSearch::prepare_exact() {
  const std::size_t width = task_.targets.columns;
  deviations_.resize(rows_.size() * width);
  for (std::size_t column = 0; column < width; ++column) {
    // Measured from the first row, so that equal rows give exactly zero.
    const auto offset = [&](std::size_t i) {
      return double{task_.targets.row(rows_[i])[column]} - task_.targets.row(rows_[0])[column];
    };
    double sum = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) sum += weights_[i] * offset(i);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      deviations_[i * width + column] = weights_[i] * (offset(i) - sum / total_weight_);
    }
  }
  return std::any_of(deviations_.begin(), deviations_.end(), [](double d) { return d != 0; });
}

SplitSearch::Candidate SplitSearch::search_exact(std::size_t first, std::size_t count) {
  Candidate best;
  for (std::size_t i = first; i < first + count; ++i) search_input(inputs_[i], best);
  return best;
}

void SplitSearch::search_input(std::size_t input, Candidate& best) {
  levels_.resize(rows_.size());
  for (std::uint32_t i = 0; i < rows_.size(); ++i) {
    levels_[i] = {task_.features.level(rows_[i], input), i};
  }
  // The best splitter tries every step of the sorted levels. The random one tries a single
  // threshold, for which it is enough to part them with the nearest two in the middle.
  std::size_t first_step = 1;
  std::size_t last_step = levels_.size() - 1;
  if (task_.options.splitter == Splitter::kBest) {
    std::sort(levels_.begin(), levels_.end());
  } else {
    const auto [least, most] = std::minmax_element(levels_.begin(), levels_.end());
    const double threshold = random_.uniform(least->first, most->first);
    const auto right = std::stable_partition(levels_.begin(), levels_.end(),
                                             [&](auto level) { return level.first <= threshold; });
    if (right == levels_.end()) return;
    std::iter_swap(right - 1, std::max_element(levels_.begin(), right));
    std::iter_swap(right, std::min_element(right, levels_.end()));
    first_step = last_step = right - levels_.begin();
  }

  constexpr double kTie = 1e-12;  // The same rows, summed in another order, differ this much.
  const std::size_t width = task_.targets.columns;
  std::vector<double> left(width);
  double left_weight = 0;
  for (std::size_t step = 1; step <= last_step; ++step) {
    const auto [below, index] = levels_[step - 1];
    const float above = levels_[step].first;
    for (std::size_t i = 0; i < width; ++i) left[i] += deviations_[index * width + i];
    left_weight += weights_[index];
    if (step < first_step || below == above) continue;
    const double gain =
        std::inner_product(left.begin(), left.end(), left.begin(), 0.0) * gain_factor(left_weight);
    if (gain > best.gain * (above - below > best.gap ? 1 - kTie : 1 + kTie)) {
      best = {task_.features.cut_between(input, below, above), gain, above - below};
    }
  }
}

}  // namespace navmend::learn
