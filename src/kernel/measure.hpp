#pragma once

#include <functional>
#include <optional>
#include <span>

#include "kernel/sparse_measure.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// Vectors that are made on demand, so that a large set need not be held once more.
struct VectorSource {
  std::size_t count = 0;
  std::function<Vectors(std::span<const std::size_t>)> select;
};

/// Keeps a view: the `vectors` must outlive the source.
inline VectorSource source_of(VectorsView vectors) {
  return {vectors.rows, [vectors](std::span<const std::size_t> rows) { return select_vectors(vectors, rows); }};
}

/// Feature vectors, laid out to be measured against many at once: in panels of 32 vectors, feature by feature; or
/// as InvertedRows if they are sparse.
class PackedRows {
 public:
  static constexpr std::size_t kPanel = 32;

  explicit PackedRows(VectorsView rows);
  explicit PackedRows(const VectorSource& source);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }

  /// dimensions x kPanel values, for the vectors from `first` on. `first` is a multiple of kPanel.
  [[nodiscard]] const float* panel(std::size_t first) const { return values_.data() + first * dimensions_; }
  [[nodiscard]] const std::optional<InvertedRows>& inverted() const { return inverted_; }

 private:
  void allocate();
  void fill_panel(std::size_t first, VectorsView rows);

  std::size_t count_;
  std::size_t dimensions_ = 0;
  AlignedVector<float> values_;
  std::optional<InvertedRows> inverted_;
};

/// Sets out[i][j] to the measure between rows[i] and packed vector j, for j from `first` (a multiple of kPanel) to
/// before `last`. Either side may be sparse.
///
/// Each value is summed in the order of the features, in the direct form. So it is symmetric, it does not depend on
/// what else is in the call, and the distance between equal vectors is exactly 0. The usual |x|^2 + |y|^2 - 2 x.y
/// would leave 1e-7 there, which a power of 1/8 turns into 0.13.
void measure_rows(Measure measure, VectorsView rows, const PackedRows& packed, std::size_t first, std::size_t last,
                  std::span<float* const> out);

/// `measure_rows` into the rows of a matrix.
void measure_rows(Measure measure, VectorsView rows, const PackedRows& packed, std::size_t first, std::size_t last,
                  MatrixView<float> out);

}  // namespace svmtool
