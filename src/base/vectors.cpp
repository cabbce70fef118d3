#include "svmtool/vectors.hpp"

#include "base/indices.hpp"

namespace svmtool {

Vectors Vectors::sparse(std::size_t cols) {
  Vectors vectors(0, 1);
  vectors.cols_ = cols;
  vectors.starts_ = {0};
  return vectors;
}

const Matrix<float>& Vectors::dense() const {
  if (is_sparse()) throw UsageError("sparse vectors are not a matrix");
  return values_;
}

float& Vectors::operator()(std::size_t i, std::size_t j) { return values()[i * dense().cols() + j]; }

void Vectors::resize_rows(std::size_t rows) {
  if (!is_sparse()) return values_.resize_rows(rows);
  starts_.resize(rows + 1, columns_.size());
  columns_.resize(starts_.back());
  values_.resize_rows(starts_.back());
}

void Vectors::put(std::size_t column, float value) {
  const bool fits = rows() > 0 && column < cols_;
  if (!fits || (is_sparse() && !row(rows() - 1).empty() && column <= columns_.back()))
    throw UsageError("a value is outside the last row, or out of order");
  if (!is_sparse()) {
    values_(rows() - 1, column) = value;
  } else if (value != 0) {
    columns_.push_back(static_cast<std::uint32_t>(column));
    values_.resize_rows(++starts_.back());
    values().back() = value;
  }
}

void Vectors::append(VectorsView rows) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    resize_rows(this->rows() + 1);
    rows.for_each(i, [&](std::size_t column, float value) { put(column, value); });
  }
}

Vectors::operator VectorsView() const {
  VectorsView view(MatrixView<const float>{values().data(), rows(), cols_, is_sparse() ? 0 : cols_});
  if (is_sparse()) {
    view.starts = starts_.data();
    view.columns = columns_.data();
  }
  return view;
}

Vectors select_vectors(VectorsView vectors, std::span<const std::size_t> rows) {
  if (!vectors.is_sparse())
    return select_rows(MatrixView<const float>{vectors.data, vectors.rows, vectors.cols, vectors.stride}, rows);
  Vectors selected = Vectors::sparse(vectors.cols);
  for (const std::size_t row : rows) selected.append(vectors.row_range(row, 1));
  return selected;
}

}  // namespace svmtool
