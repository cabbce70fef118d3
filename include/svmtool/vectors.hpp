#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// A window on dense or sparse rows, which only the library itself uses.
struct VectorsView;

/// A feature vector for each sample. Dense ones are the rows of a matrix. Sparse ones hold only the values that are not
/// zero, so that wide data, such as counts of words, cost what they contain.
class SVMTOOL_API Vectors {
 public:
  Vectors() = default;
  Vectors(Matrix<float> dense) : cols_(dense.cols()), values_(std::move(dense)) {}
  /// Makes dense vectors of zeros.
  Vectors(std::size_t rows, std::size_t cols) : Vectors(Matrix<float>(rows, cols)) {}
  /// Makes sparse vectors that have no rows yet.
  static Vectors sparse(std::size_t cols);

  [[nodiscard]] bool is_sparse() const { return !starts_.empty(); }
  [[nodiscard]] std::size_t rows() const { return is_sparse() ? starts_.size() - 1 : values_.rows(); }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t bytes() const { return values().size() * (is_sparse() ? 8 : 4); }

  /// The stored values of all rows, and of one row. Sparse vectors store no zeros.
  [[nodiscard]] std::span<float> values() { return values_.values(); }
  [[nodiscard]] std::span<const float> values() const { return values_.values(); }
  [[nodiscard]] std::span<float> row(std::size_t i) { return values().subspan(start(i), start(i + 1) - start(i)); }
  [[nodiscard]] std::span<const float> row(std::size_t i) const {
    return values().subspan(start(i), start(i + 1) - start(i));
  }
  /// The column of each of `values`, if they are sparse.
  [[nodiscard]] std::span<const std::uint32_t> columns() const { return columns_; }

  /// Access to dense vectors. These three throw a UsageError if the vectors are sparse.
  [[nodiscard]] const Matrix<float>& dense() const;
  float& operator()(std::size_t i, std::size_t j);
  float operator()(std::size_t i, std::size_t j) const { return dense()(i, j); }

  /// Drops rows from the end, or adds rows of zeros.
  void resize_rows(std::size_t rows);
  /// Sets a value of the last row, whose columns must be given in ascending order. Throws a UsageError otherwise.
  void put(std::size_t column, float value);
  /// Adds rows, which may be dense or sparse.
  void append(VectorsView rows);

  operator VectorsView() const;
  bool operator==(const Vectors&) const = default;

 private:
  [[nodiscard]] std::size_t start(std::size_t i) const { return is_sparse() ? starts_[i] : i * cols_; }

  std::size_t cols_ = 0;
  Matrix<float> values_;  ///< A single column if the vectors are sparse.
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> columns_;
};

}  // namespace svmtool
