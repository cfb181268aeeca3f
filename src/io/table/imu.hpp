#pragma once

#include <optional>

#include "io/table/values.hpp"

namespace navmend::io::text {

/// The IMU columns that a table of fixes may have. The file must outlive it.
class ImuBesideFixes {
 public:
  ImuBesideFixes(const TableLayout& fixes, const TextFile& file);

  /// Null if there are none to use.
  [[nodiscard]] const StreamPtr& stream() const { return stream_; }

  /// Empty for a row without a reading.
  std::optional<Sample> read(const Cells& row, Time time);

 private:
  const Input& input_;
  TableLayout layout_;
  std::optional<RowDecoder> decoder_;
  StreamPtr stream_;
  Cells padded_;
  bool has_warned_ = false;
};

}  // namespace navmend::io::text
