#include "kernel/gram.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"
#include "kernel/measure.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kBand = PackedRows::kPanel;

/// Computes the upper triangle in bands of rows, lets `map_row` change each row, and mirrors the result.
template <class MapRow>
void fill_symmetric(Measure measure, VectorsView rows, MatrixView<float> out, const MapRow& map_row) {
  const PackedRows packed(rows);
  const std::size_t n = rows.rows;
  parallel_chunks(n, kBand, [&](std::size_t first, std::size_t count) {
    measure_rows(measure, rows.row_range(first, count), packed, first, n, out.row_range(first, count));
    for (std::size_t i = first; i < first + count; ++i) map_row(out.row(i).subspan(first, n - first));
    for (std::size_t j = first + count; j < n; ++j) {
      for (std::size_t i = first; i < first + count; ++i) out(j, i) = out(i, j);
    }
  });
}

double squared_norm(std::span<const float> row) {
  double sum = 0;
  for (const double value : row) sum += value * value;
  return sum;
}

double median_root_measure(Measure measure, VectorsView features, std::uint64_t seed) {
  constexpr std::size_t kMaxSamples = 2000;
  const Vectors rows = select_vectors(features, Random(seed).sample(all_indices(features.rows), kMaxSamples));
  const std::size_t n = rows.rows();
  const PackedRows packed(rows);
  // Only the pairs i > j are kept; row i of them starts at i (i - 1) / 2.
  std::vector<float> pairs(n * (n - 1) / 2);
  parallel_chunks(n, kBand, [&](std::size_t first, std::size_t count) {
    Matrix<float> band(count, first + count);
    measure_rows(measure, VectorsView(rows).row_range(first, count), packed, 0, first + count, band.view());
    for (std::size_t i = first; i < first + count; ++i) {
      std::copy_n(band.row(i - first).begin(), i, pairs.begin() + i * (i - 1) / 2);
    }
  });
  return median_nonzero_root(std::move(pairs));
}

}  // namespace

Matrix<float> measure_matrix(Measure measure, VectorsView rows) {
  Matrix<float> measures(rows.rows, rows.rows);
  fill_symmetric(measure, rows, measures.view(), [](std::span<float>) {});
  return measures;
}

void fill_gram(const Kernel& kernel, VectorsView rows, MatrixView<float> gram) {
  fill_symmetric(kernel.type->measure, rows, gram, [&](std::span<float> row) { kernel.map(row); });
}

Matrix<float> gram_matrix(const Kernel& kernel, VectorsView rows) {
  Matrix<float> gram(rows.rows, rows.rows);
  fill_gram(kernel, rows, gram.view());
  return gram;
}

Matrix<float> gram_matrix(const Kernel& kernel, VectorsView rows, VectorsView columns) {
  const PackedRows packed(columns);
  Matrix<float> gram(rows.rows, columns.rows);
  parallel_chunks(rows.rows, kBand, [&](std::size_t first, std::size_t count) {
    const MatrixView<float> band = gram.view().row_range(first, count);
    measure_rows(kernel.type->measure, rows.row_range(first, count), packed, 0, packed.count(), band);
    for (std::size_t i = 0; i < count; ++i) kernel.map(band.row(i));
  });
  return gram;
}

double data_unit(Measure measure, VectorsView features, std::uint64_t seed) {
  double unit = 0;
  if (measure == Measure::SquaredDistance || measure == Measure::ChiSquared) {
    unit = median_root_measure(measure, features, seed);
  } else {
    for (std::size_t i = 0; i < features.rows; ++i) unit += squared_norm(features.row(i));
    unit = std::sqrt(unit / static_cast<double>(features.rows));
  }
  return unit > 0 ? unit : 1;
}

bool has_negative_value(VectorsView features) {
  for (std::size_t i = 0; i < features.rows; ++i) {
    if (std::ranges::any_of(features.row(i), [](float value) { return value < 0; })) return true;
  }
  return false;
}

const Kernel* find_overflowing(std::span<const Kernel> kernels, VectorsView features) {
  constexpr float kLimit = 1e18F;
  double largest = 0;
  for (std::size_t i = 0; i < features.rows; ++i) largest = std::max(largest, squared_norm(features.row(i)));
  for (const Kernel& kernel : kernels) {
    // No kernel is larger in size than at the ends of its measure's range.
    const bool is_product = kernel.type->measure == Measure::Dot;
    const auto bound = static_cast<float>(is_product ? largest : 4 * largest);
    std::array ends{is_product ? -bound : 0.0F, bound};
    kernel.map(ends);
    if (!(std::abs(ends[0]) < kLimit && std::abs(ends[1]) < kLimit)) return &kernel;
  }
  return nullptr;
}

}  // namespace svmtool
