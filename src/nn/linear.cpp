#include "nn/linear.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <opencv2/core.hpp>

#include "platform/system.hpp"

namespace svmtool {
namespace {

std::size_t storage_size(std::size_t width, std::size_t depth, std::size_t panel) {
  return (width + panel - 1) / panel * panel * depth;
}

/// Lays out `rows` as one panel: the first kGroup values of each row, then the next kGroup of each, and so on.
template <std::size_t kGroup>
void interleave(const Matrix<std::int8_t>& rows, std::int8_t* out) {
  const MatrixView<const std::int8_t> view = rows;
  for (std::size_t k = 0; k < view.cols; k += kGroup) {
    for (std::size_t j = 0; j < view.rows; ++j, out += kGroup) std::memcpy(out, &view(j, k), kGroup);
  }
}

}  // namespace

WeightBlock::WeightBlock(std::size_t bytes) : memory_(reserve_untouched(bytes)), size_(bytes) {}

std::shared_ptr<std::int8_t> WeightBlock::take(std::size_t bytes) {
  const std::size_t first = used_.fetch_add(bytes);
  if (first + bytes > size_) return nullptr;
  return {memory_, static_cast<std::int8_t*>(memory_.get()) + first};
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
               Precision precision, WeightBlock* block)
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
  const std::size_t bytes = storage_size(bias_.size(), depth_, panel);
  if (block != nullptr) integers_ = block->take(bytes);
  if (!integers_) {
    const auto own = std::make_shared<AlignedVector<std::int8_t>>(bytes);
    integers_ = {own, own->data()};
  }
  scale_.resize(bias_.size());
  sums_.resize(bias_.size());
  totals_.resize(bias_.size());
  const auto lay_out = arithmetic.group == 4 ? interleave<4> : arithmetic.group == 2 ? interleave<2> : interleave<1>;
  for (std::size_t left = 0; left < bias_.size(); left += panel) {
    Matrix<std::int8_t> integers(panel, depth_);
    for (std::size_t j = left; j < std::min(left + panel, rows.rows); ++j) {
      const std::span<std::int8_t> row = integers.row(j - left);
      scale_[j] = quantise(rows.row(j), row.data());
      totals_[j] = std::accumulate(row.begin(), row.end(), 0);
      sums_[j] = scale_[j] * static_cast<float>(totals_[j]);
    }
    lay_out(integers, integers_.get() + left * depth_);
  }
}

Matrix<float> Linear::weights() const {
  const std::size_t panel = arithmetic_.panel;
  const std::size_t group = integers_ ? arithmetic_.group : 1;
  Matrix<float> rows(outputs_, inputs_);
  for (std::size_t j = 0; j < outputs_; ++j) {
    const std::size_t column = j / panel * panel * depth_ + j % panel * group;
    for (std::size_t k = 0; k < inputs_; ++k) {
      const std::size_t within = k & (group - 1);  // A group is a power of two.
      const std::size_t at = column + (k - within) * panel + within;
      rows(j, k) = integers_ ? scale_[j] * static_cast<float>(integers_.get()[at]) : floats_[at];
    }
  }
  return rows;
}

void Linear::apply(MatrixView<const float> in, const Epilogue& epilogue) const {
  const std::size_t panel = arithmetic_.panel;
  if (!integers_)
    return arithmetic_.multiply(in, {floats_.data(), depth_, bias_.size(), panel, panel * depth_}, epilogue);
  const Panels<std::int8_t> integers{integers_.get(), depth_, bias_.size(), panel * arithmetic_.group, panel * depth_};
  arithmetic_.multiply_quantised(in, {integers, scale_.data(), sums_.data(), totals_.data()}, epilogue);
}

}  // namespace svmtool
