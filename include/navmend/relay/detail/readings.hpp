#pragma once

#include <array>
#include <cstddef>

#include "navmend/core/motion.hpp"

namespace navmend::relay {

/// IMU readings that wait for their turn.
template <std::size_t kCapacity>
class Readings {
 public:
  [[nodiscard]] bool is_full() const noexcept { return count_ == kCapacity; }

  /// Drops the reading if there is no room.
  void add(const Imu& imu) noexcept {
    if (!is_full()) readings_[count_++] = imu;
  }

  template <class Take>
  void drain(Take&& take) noexcept {
    for (std::size_t i = 0; i < count_; ++i) take(readings_[i]);
    count_ = 0;
  }

 private:
  std::array<Imu, kCapacity> readings_;
  std::size_t count_ = 0;
};

}  // namespace navmend::relay
