#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace navmend::report {

/// Up to `limit` items spread evenly over a sequence of unknown length; more than half that many,
/// if the sequence has them. Each stands for a run of equal length.
template <class Item>
class Thinned {
 public:
  /// Says whether the second item, not the first, should stand for both.
  using Prefer = bool (*)(const Item&, const Item&);

  /// Requires an even limit. By default the earliest item stands for its run.
  explicit Thinned(std::size_t limit, Prefer prefer = nullptr) : limit_(limit), prefer_(prefer) {}

  /// Calls `make()` only if its item may be kept.
  template <class Make>
  void add(const Make& make) {
    if (seen_ == stride_ * limit_) halve();
    if (seen_++ % stride_ == 0) {
      items_.push_back(make());
    } else if (prefer_ != nullptr) {
      if (Item item = make(); prefer_(items_.back(), item)) items_.back() = std::move(item);
    }
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] std::size_t seen() const { return seen_; }

 private:
  void halve() {
    for (std::size_t i = 0; i < limit_; i += 2) {
      const bool later = prefer_ != nullptr && prefer_(items_[i], items_[i + 1]);
      std::swap(items_[i / 2], items_[later ? i + 1 : i]);
    }
    items_.erase(items_.begin() + limit_ / 2, items_.end());
    stride_ *= 2;
  }

  std::size_t limit_;
  Prefer prefer_;
  std::vector<Item> items_;
  std::size_t seen_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace navmend::report
