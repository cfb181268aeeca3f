// The interface of a log's writer. Implement it to take navmend's samples elsewhere.
#pragma once

#include "navmend/data/sample.hpp"

namespace navmend {

class OptionTable;

/// How estimated fixes are written or published.
enum class EstimatesAs : std::uint8_t {
  kMarked,  ///< With a status that tells consumers not to trust them.
  kFix,     ///< With a status that consumers accept.
};

void describe(EstimatesAs& estimates_as, OptionTable& table);

/// Writes a log. Nothing appears on disk before commit(). Every function throws OutputError.
class Sink {
 public:
  virtual ~Sink() = default;

  /// A table must know its columns before its first row. So a format that holds one stream first
  /// sees every sample of the input here, of all streams, as read and before any repair. What it
  /// then gets to write is one of those streams, or a stream whose `made_from` is one.
  virtual void preview(const Sample& /*sample*/) {}

  /// Makes a stream appear in the output even if it has no samples. May come at any time, and
  /// again.
  virtual void declare(const StreamPtr& /*stream*/) {}

  /// Each stream's samples come in their order. Added streams may lag behind the others.
  virtual void write(const Sample& sample) = 0;

  virtual void commit() = 0;
};

}  // namespace navmend
