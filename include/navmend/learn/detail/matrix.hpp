#pragma once

#include <cstddef>
#include <vector>

namespace navmend::learn {

/// Row-major floats that someone else owns.
struct MatrixView {
  const float* values = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;

  [[nodiscard]] const float* row(std::size_t index) const { return values + index * columns; }
  [[nodiscard]] MatrixView slice(std::size_t first, std::size_t count) const {
    return {row(first), count, columns};
  }
};

/// Row-major floats.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns) : values_(rows * columns), columns_(columns) {}

  [[nodiscard]] std::size_t rows() const { return columns_ == 0 ? 0 : values_.size() / columns_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] float* row(std::size_t index) { return values_.data() + index * columns_; }
  [[nodiscard]] const float* row(std::size_t index) const { return view().row(index); }
  [[nodiscard]] MatrixView view() const { return {values_.data(), rows(), columns_}; }
  [[nodiscard]] const std::vector<float>& values() const { return values_; }

  void reserve(std::size_t rows) { values_.reserve(rows * columns_); }
  void resize(std::size_t rows) { values_.resize(rows * columns_); }
  void append(const float* row) { values_.insert(values_.end(), row, row + columns_); }

 private:
  std::vector<float> values_;
  std::size_t columns_ = 0;
};

}  // namespace navmend::learn
