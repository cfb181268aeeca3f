// The interface of a log's reader. Implement it to give navmend samples from elsewhere.
#pragma once

#include <optional>
#include <vector>

#include "navmend/data/sample.hpp"

namespace navmend {

/// One pass over a log, in the order of recording, in memory that does not grow with its length.
class Source {
 public:
  virtual ~Source() = default;

  /// Empty at the end. Throws InputError.
  virtual std::optional<Sample> next() = 0;

  /// The streams known so far; at the end all of them, with those that have no samples.
  [[nodiscard]] virtual std::vector<StreamPtr> streams() const = 0;

  /// The share of the log that has been read, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

}  // namespace navmend
