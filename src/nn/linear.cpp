#include "nn/linear.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <opencv2/core.hpp>
#include <vector>

namespace svmtool {
namespace {

std::size_t storage_size(std::size_t width, std::size_t depth, std::size_t panel) {
  return (width + panel - 1) / panel * panel * depth;
}

}  // namespace

float quantise(std::span<const float> row, std::int8_t* integers) {
  // The bits of positive floats are in the order of their values, and a loop over integers is vectorised.
  auto largest = std::bit_cast<std::int32_t>(1e-20F);
  for (const float weight : row) largest = std::max(largest, std::bit_cast<std::int32_t>(std::abs(weight)));
  const float scale = std::bit_cast<float>(largest) / 127;
  const float gain = 1 / scale;
  for (const float weight : row) *integers++ = static_cast<std::int8_t>(weight * gain + std::copysign(0.5F, weight));
  return scale;
}

Matrix<float> transposed(MatrixView<const float> matrix) {
  Matrix<float> out(matrix.cols, aligned(matrix.rows));
  const auto rows = static_cast<int>(matrix.rows);
  const auto cols = static_cast<int>(matrix.cols);
  cv::Mat target(cols, rows, CV_32F, out.values().data(), out.cols() * sizeof(float));
  cv::transpose(cv::Mat(rows, cols, CV_32F, const_cast<float*>(matrix.data), matrix.stride * sizeof(float)), target);
  return out;
}

Panels<float> pack_transposed(MatrixView<const float> rows, std::size_t panel, AlignedVector<float>& storage) {
  storage.resize(storage_size(aligned(rows.rows), rows.cols, panel));
  // Filling a row of a panel at a time is several times as fast as filling a column.
  float* out = storage.data();
  for (std::size_t left = 0; left < rows.rows; left += panel) {
    const MatrixView<const float> some = rows.row_range(left, std::min(panel, rows.rows - left));
    for (std::size_t k = 0; k < rows.cols; ++k, out += panel) {
      for (std::size_t j = 0; j < some.rows; ++j) out[j] = some(j, k);
    }
  }
  return {storage.data(), rows.cols, aligned(rows.rows), panel, panel * rows.cols};
}

Linear::Linear(const Arithmetic& arithmetic, std::span<const float> weights, std::span<const float> bias,
               Precision precision)
    : arithmetic_(arithmetic),
      inputs_(weights.size() / bias.size()),
      outputs_(bias.size()),
      depth_(inputs_),
      bias_(aligned(bias.size())) {
  std::ranges::copy(bias, bias_.begin());
  const MatrixView<const float> rows{weights.data(), bias.size(), depth_, depth_};
  const std::size_t panel = arithmetic.panel;
  if (precision == Precision::Float) {
    pack_transposed(rows, panel, floats_);
    return;
  }
  depth_ = aligned(depth_);
  integers_.resize(storage_size(bias_.size(), depth_, panel));
  scale_.resize(bias_.size());
  sums_.resize(bias_.size());
  totals_.resize(bias_.size());
  std::vector<std::int8_t> integers(depth_);
  const std::size_t group = arithmetic.group;
  for (std::size_t j = 0; j < rows.rows; ++j) {
    scale_[j] = quantise(rows.row(j), integers.data());
    totals_[j] = std::accumulate(integers.begin(), integers.end(), 0);
    sums_[j] = scale_[j] * static_cast<float>(totals_[j]);
    std::int8_t* column = &integers_[j / panel * panel * depth_ + j % panel * group];
    for (std::size_t k = 0; k < depth_; k += group) {
      // A constant size is one instruction, where another is a call.
      group == 4 ? std::memcpy(column + k * panel, &integers[k], 4)
                 : std::memcpy(column + k * panel, &integers[k], group);
    }
  }
}

Matrix<float> Linear::weights() const {
  const std::size_t panel = arithmetic_.panel;
  const std::size_t group = integers_.empty() ? 1 : arithmetic_.group;
  Matrix<float> rows(outputs_, inputs_);
  for (std::size_t j = 0; j < outputs_; ++j) {
    const std::size_t column = j / panel * panel * depth_ + j % panel * group;
    for (std::size_t k = 0; k < inputs_; ++k) {
      const std::size_t within = k & (group - 1);  // A group is a power of two.
      const std::size_t at = column + (k - within) * panel + within;
      rows(j, k) = integers_.empty() ? floats_[at] : scale_[j] * static_cast<float>(integers_[at]);
    }
  }
  return rows;
}

void Linear::apply(MatrixView<const float> in, const Epilogue& epilogue) const {
  const std::size_t panel = arithmetic_.panel;
  if (integers_.empty())
    return arithmetic_.multiply(in, {floats_.data(), depth_, bias_.size(), panel, panel * depth_}, epilogue);
  const Panels<std::int8_t> integers{integers_.data(), depth_, bias_.size(), panel * arithmetic_.group, panel * depth_};
  arithmetic_.multiply_quantised(in, {integers, scale_.data(), sums_.data(), totals_.data()}, epilogue);
}

}  // namespace svmtool
