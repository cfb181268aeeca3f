#pragma once

#include <unistd.h>

#include <utility>

namespace navmend::port {

/// Owns a file descriptor, or none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  [[nodiscard]] bool is_open() const noexcept { return number_ >= 0; }

  /// Negative if there is none, which poll() skips.
  [[nodiscard]] int number() const noexcept { return number_; }

 private:
  int number_;
};

}  // namespace navmend::port
