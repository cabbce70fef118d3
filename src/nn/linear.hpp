#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nn/arithmetic.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/network.hpp"

namespace svmtool {

/// Memory for the 8-bit weights of many maps. Together they fill large pages, which none of them would alone.
class WeightBlock {
 public:
  explicit WeightBlock(std::size_t bytes);

  /// Returns null if too little is left. What it returns may outlive the block. Safe to use from several threads.
  std::shared_ptr<std::int8_t> take(std::size_t bytes);

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_;
  std::atomic<std::size_t> used_ = 0;
};

/// y = x W' + b, with W laid out for one Arithmetic.
class Linear {
 public:
  Linear() = default;
  /// `weights` has a row for each of the outputs of `bias`. In Int8 each such row gets a scale of its own, and the
  /// integers go into `block` if that has room.
  Linear(const Arithmetic& arithmetic, std::span<const float> weights, std::span<const float> bias, Precision precision,
         WeightBlock* block = nullptr);

  /// The rows of `in` and `out` are padded.
  void apply(MatrixView<const float> in, MatrixView<float> out, Epilogue::Step step = Epilogue::Store) const {
    apply(in, {out, bias_.data(), step});
  }
  /// Computes x W', and adds the bias of `epilogue` instead of b.
  void apply(MatrixView<const float> in, const Epilogue& epilogue) const;

  /// W as the products see it: in Int8, after rounding.
  [[nodiscard]] Matrix<float> weights() const;
  [[nodiscard]] std::vector<float> bias() const { return {bias_.begin(), bias_.begin() + outputs_}; }
  [[nodiscard]] Precision precision() const { return integers_ ? Precision::Int8 : Precision::Float; }

 private:
  Arithmetic arithmetic_{};
  std::size_t inputs_ = 0;
  std::size_t outputs_ = 0;
  std::size_t depth_ = 0;
  AlignedVector<float> bias_;
  AlignedVector<float> floats_;
  std::shared_ptr<std::int8_t> integers_;  ///< An array, which copies share.
  AlignedVector<float> scale_;
  AlignedVector<float> sums_;
  AlignedVector<std::int32_t> totals_;
};

/// The product of `rows` and `columns`, which are both row by row and padded. Only the first columns of `rows` count,
/// one for each row of `columns`.
inline void multiply(const Arithmetic& arithmetic, MatrixView<const float> rows, MatrixView<const float> columns,
                     const Epilogue& epilogue) {
  arithmetic.multiply(rows, {columns.data, columns.rows, aligned(columns.cols), columns.stride, arithmetic.panel},
                      epilogue);
}

/// The transpose of `matrix`, with padded rows.
Matrix<float> transposed(MatrixView<const float> matrix);

/// Lays out the transpose of `rows` as Panels of `panel` columns. `storage` is reused if it is large enough.
Panels<float> pack_transposed(MatrixView<const float> rows, std::size_t panel, AlignedVector<float>& storage);

}  // namespace svmtool
