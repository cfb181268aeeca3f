#include "track/archive.hpp"

#include <cmath>

#include "navmend/base/detail/payload.hpp"

namespace navmend::track {

template <class Number>
void Archive::pass(Number& value) {
  constexpr double kLargest = 1e30;  // Far above any sum of squares, and safe to multiply.
  if (writer_ != nullptr) return writer_->write(&value, sizeof value);
  reader_->read(&value, sizeof value);
  require(std::abs(static_cast<double>(value)) < kLargest);
}

void Archive::number(double& value) { pass(value); }
void Archive::number(float& value) { pass(value); }
void Archive::number(std::int64_t& value) { pass(value); }

void Archive::require(bool makes_sense) { require_stored(makes_sense, "a value out of range"); }

}  // namespace navmend::track
