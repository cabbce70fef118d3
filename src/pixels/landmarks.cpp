#include "pixels/landmarks.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "kernel/vector_math.hpp"
#include "nn/linear.hpp"

namespace svmtool {
namespace {

/// The kernel is computed in blocks of this shape, which fit into the L1 cache.
constexpr std::size_t kSamplesAtOnce = 64;
constexpr std::size_t kLandmarksAtOnce = 48;

/// Calls `take(first sample, first landmark, values)` for each block of the kernel between landmarks and `columns`.
template <class Take>
void for_each_block(const LandmarkMachine& machine, MatrixView<const float> columns, const Take& take) {
  const Arithmetic arithmetic = best_arithmetic();
  const std::size_t inputs = machine.inputs();
  // Rows that lie a power of two apart would compete for the same lines of the cache.
  Matrix<float> scaled(inputs + 2, kSamplesAtOnce + kRowAlignment);
  Matrix<float> block(kLandmarksAtOnce, kSamplesAtOnce);
  std::ranges::fill(scaled.row(inputs), 1.0F);
  for (std::size_t first = 0; first < columns.cols; first += kSamplesAtOnce) {
    const std::size_t count = std::min(kSamplesAtOnce, columns.cols - first);
    float* __restrict squares = &scaled(inputs + 1, 0);
    std::fill_n(squares, count, 0.0F);
    for (std::size_t k = 0; k < inputs; ++k) {
      const float* __restrict in = &columns(k, first);
      float* __restrict out = &scaled(k, 0);
      const float mean = machine.means[k];
      const float gain = machine.gains[k];
      for (std::size_t i = 0; i < count; ++i) {
        out[i] = (in[i] - mean) * gain;
        squares[i] += out[i] * out[i];
      }
    }
    for (std::size_t top = 0; top < machine.landmarks.rows(); top += kLandmarksAtOnce) {
      const std::size_t rows = std::min(kLandmarksAtOnce, machine.landmarks.rows() - top);
      const MatrixView<float> values = block.view().row_range(0, rows).col_range(0, count);
      multiply(arithmetic, machine.landmarks.view().row_range(top, rows), scaled.view().col_range(0, count), {values});
      vector_math::rough_log(block.values().first(rows * kSamplesAtOnce));
      take(first, top, values);
    }
  }
}

}  // namespace

void LandmarkMachine::kernel(MatrixView<const float> columns, MatrixView<float> out) const {
  for_each_block(*this, columns, [&](std::size_t first, std::size_t top, MatrixView<const float> values) {
    for (std::size_t j = 0; j < values.rows; ++j) std::ranges::copy(values.row(j), &out(top + j, first));
  });
}

void LandmarkMachine::score(MatrixView<const float> columns, MatrixView<float> out, float* novelty) const {
  const Arithmetic arithmetic = best_arithmetic();
  for (std::size_t c = 0; c < outputs(); ++c) std::fill_n(&out(c, 0), columns.cols, biases[c]);
  const std::span nearest(novelty, novelty == nullptr ? 0 : columns.cols);
  std::ranges::fill(nearest, 80.0F);
  for_each_block(*this, columns, [&](std::size_t first, std::size_t top, MatrixView<const float> values) {
    multiply(arithmetic, weights.view().col_range(top, values.rows), values,
             {out.col_range(first, values.cols), nullptr, Epilogue::Accumulate});
    for (std::size_t j = 0; j < values.rows && !nearest.empty(); ++j) {
      for (std::size_t i = 0; i < values.cols; ++i) nearest[first + i] = std::min(nearest[first + i], values(j, i));
    }
  });
  for (float& value : nearest) value = std::sqrt(std::max(0.0F, std::expm1(value))) / spacing;
}

cv::Mat_<float> LandmarkMachine::score_rows(const cv::Mat& rows) const {
  cv::Mat_<float> scores(rows.rows, static_cast<int>(outputs()));
  parallel_chunks(rows.rows, 2 * kSamplesAtOnce, [&](std::size_t first, std::size_t count) {
    const Matrix<float> columns = as_columns(rows.rowRange(static_cast<int>(first), static_cast<int>(first + count)));
    Matrix<float> out(outputs(), aligned(count));
    score(columns.view().col_range(0, count), out.view());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t c = 0; c < outputs(); ++c) scores[static_cast<int>(first + i)][c] = out(c, i);
    }
  });
  return scores;
}

Matrix<float> as_columns(const cv::Mat& rows) {
  cv::Mat floats;
  rows.convertTo(floats, CV_32F);
  const auto cols = static_cast<std::size_t>(floats.cols);
  return transposed({floats.ptr<float>(), static_cast<std::size_t>(floats.rows), cols, cols});
}

}  // namespace svmtool
