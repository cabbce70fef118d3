#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/views.hpp"
#include "kernel/kernel.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// Sparse vectors, sorted by column, so that measuring one against them all visits only the columns that it has.
///
/// A measure is a sum of terms t(x_k, y_k) with t(0, 0) = 0. So with the lone sum a(x) = sum t(x_k, 0),
///
///     m(x, y) = a(x) + a(y) + the sum of t(x_k, y_k) - t(x_k, 0) - t(0, y_k) over the columns that both have.
///
/// All sums are in double precision and by ascending column, which makes the distance between equal vectors exactly 0.
class InvertedRows {
 public:
  explicit InvertedRows(VectorsView rows);

  /// The sparse case of `measure_rows`.
  void measure(Measure measure, VectorsView rows, std::size_t first, std::size_t last,
               std::span<float* const> out) const;

 private:
  struct Entry {
    std::uint32_t column;
    std::uint32_t row;
    float value;
  };

  template <Measure kMeasure>
  void measure_as(VectorsView rows, std::size_t first, std::size_t last, std::span<float* const> out) const;

  std::vector<Entry> entries_;
  std::vector<double> squares_;  ///< a(x) of each row for the squared distance.
  std::vector<double> sums_;     ///< a(x) of each row for chi squared. For the other measures it is 0.
};

}  // namespace svmtool
