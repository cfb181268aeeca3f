// The scan learners on plain float matrices. A seed gives the same model on any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/base/monitor.hpp"
#include "navmend/learn/detail/learner_options.hpp"
#include "navmend/learn/detail/matrix.hpp"

namespace navmend {
class PayloadReader;
class PayloadWriter;
}  // namespace navmend

namespace navmend::learn {

inline constexpr std::size_t kMostColumns = 100'000;
inline constexpr std::size_t kMostRows = 100'000'000;
inline constexpr float kLargestValue = 1e15F;  ///< Sums of squares stay within a float.

/// What a regressor learns from. Rows should stand in the order of time, since early stopping and
/// the metapredictor hold out blocks of them.
struct Dataset {
  MatrixView inputs;   ///< Finite.
  MatrixView targets;  ///< NaN is not known, and is not learnt from.
  /// The lengths of the runs of related targets, such as the beams of each sector. Boosting never
  /// shares a tree between runs. Empty for one run.
  std::vector<std::size_t> target_runs = {};
};

/// A fitted multi-output regressor. It never changes, so any threads may share it.
class Regressor {
 public:
  virtual ~Regressor() = default;

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }

  /// Reads inputs() finite values, and writes outputs() values and as many spreads: the standard
  /// deviation among the trees, neighbours or learners that voted, or 0 where there is no vote.
  virtual void predict_row(const float* input, float* output, float* spread) const = 0;

  /// All rows, in parallel. Throws UsageError for the wrong width, or a value that is not finite.
  [[nodiscard]] Matrix predict(MatrixView rows) const;

  /// The same, into room for outputs() values a row.
  void predict(MatrixView rows, float* predicted) const;

  void write(PayloadWriter& archive) const;

  /// Throws Error if the stored values make no sense.
  static std::unique_ptr<Regressor> read(PayloadReader& archive);

 protected:
  Regressor(Method method, std::size_t inputs, std::size_t outputs)
      : method_(method), inputs_(inputs), outputs_(outputs) {}

 private:
  virtual void write_fitted(PayloadWriter& archive) const = 0;

  Method method_;
  std::size_t inputs_;
  std::size_t outputs_;
};

/// Fits on oneTBB's threads. A seed gives the same model with any number of them, and on any
/// instruction set. Throws UsageError for bad options, shapes or values.
std::unique_ptr<Regressor> fit(Method method, const Dataset& data, const LearnerOptions& options,
                               Monitor& monitor = silent_monitor());

/// A regressor on its own, with a format version and a checksum.
std::string to_bytes(const Regressor& regressor);

/// Throws InputError for bytes that are cut, damaged or newer.
std::unique_ptr<Regressor> regressor_from_bytes(const std::string& bytes);

}  // namespace navmend::learn
