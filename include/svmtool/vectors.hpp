#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// A window on feature vectors that someone else owns: those of a `Vectors`, or the rows of a matrix.
struct VectorsView {
  const float* data = nullptr;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t stride = 0;                  ///< Between dense rows.
  const std::size_t* starts = nullptr;     ///< Of sparse rows: where each lies in `data`, and where the last ends.
  const std::uint32_t* columns = nullptr;  ///< Of sparse rows: the column of each value in `data`.

  VectorsView(MatrixView<const float> matrix)
      : data(matrix.data), rows(matrix.rows), cols(matrix.cols), stride(matrix.stride) {}
  VectorsView(MatrixView<float> matrix) : VectorsView(MatrixView<const float>(matrix)) {}
  VectorsView(const Matrix<float>& matrix) : VectorsView(matrix.view()) {}

  [[nodiscard]] bool is_sparse() const { return starts != nullptr; }

  /// The values that row `i` holds.
  [[nodiscard]] std::span<const float> row(std::size_t i) const {
    return is_sparse() ? std::span(data + starts[i], data + starts[i + 1]) : std::span(data + i * stride, cols);
  }

  /// Calls `take(column, value)` for each of those, by ascending column.
  template <class Take>
  void for_each(std::size_t i, const Take& take) const {
    const std::span<const float> values = row(i);
    for (std::size_t k = 0; k < values.size(); ++k) take(is_sparse() ? columns[starts[i] + k] : k, values[k]);
  }

  [[nodiscard]] VectorsView row_range(std::size_t first, std::size_t count) const {
    VectorsView part = *this;
    part.rows = count;
    if (is_sparse()) part.starts += first;
    part.data += first * stride;
    return part;
  }
};

/// A feature vector for each sample. Dense ones are the rows of a matrix. Sparse ones hold only the values that are not
/// zero, so that wide data, such as counts of words, cost what they contain.
class SVMTOOL_API Vectors {
 public:
  Vectors() = default;
  Vectors(Matrix<float> dense) : cols_(dense.cols()), values_(std::move(dense)) {}
  /// Dense, and zero.
  Vectors(std::size_t rows, std::size_t cols) : Vectors(Matrix<float>(rows, cols)) {}
  /// Sparse, and without rows so far.
  static Vectors sparse(std::size_t cols);

  [[nodiscard]] bool is_sparse() const { return !starts_.empty(); }
  [[nodiscard]] std::size_t rows() const { return is_sparse() ? starts_.size() - 1 : values_.rows(); }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t bytes() const { return values().size() * (is_sparse() ? 8 : 4); }

  /// The values that are held, of all rows and of one.
  [[nodiscard]] std::span<float> values() { return values_.values(); }
  [[nodiscard]] std::span<const float> values() const { return values_.values(); }
  [[nodiscard]] std::span<float> row(std::size_t i) { return values().subspan(start(i), start(i + 1) - start(i)); }
  [[nodiscard]] std::span<const float> row(std::size_t i) const { return VectorsView(*this).row(i); }
  /// The column of each of `values`, if they are sparse.
  [[nodiscard]] std::span<const std::uint32_t> columns() const { return columns_; }

  /// These throw a UsageError if the vectors are sparse.
  [[nodiscard]] const Matrix<float>& dense() const;
  float& operator()(std::size_t i, std::size_t j);
  float operator()(std::size_t i, std::size_t j) const { return dense()(i, j); }

  /// Drops rows from the end, or adds rows of zeros.
  void resize_rows(std::size_t rows);
  /// Sets a value of the last row, whose columns must be given in ascending order. Throws a UsageError otherwise.
  void put(std::size_t column, float value);
  /// Adds rows of either kind.
  void append(VectorsView rows);

  operator VectorsView() const;
  bool operator==(const Vectors&) const = default;

 private:
  [[nodiscard]] std::size_t start(std::size_t i) const { return is_sparse() ? starts_[i] : i * cols_; }

  std::size_t cols_ = 0;
  Matrix<float> values_;  ///< A single column if they are sparse.
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> columns_;
};

/// A copy of some rows, of the same kind.
SVMTOOL_API Vectors select_vectors(VectorsView vectors, std::span<const std::size_t> rows);

}  // namespace svmtool
