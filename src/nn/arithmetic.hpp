#pragma once

#include <cstdint>
#include <span>

#include "base/views.hpp"
#include "svmtool/matrix.hpp"

// The vector code that a transformer is made of. Nearly all of its time goes into products of matrices.
namespace svmtool {

/// Rows are padded with zeros to a multiple of this many values.
constexpr std::size_t kRowAlignment = 16;
constexpr std::size_t aligned(std::size_t count) { return (count + kRowAlignment - 1) / kRowAlignment * kRowAlignment; }

/// The right-hand matrix of a product, depth x width, cut into panels of columns. The weight at (k, j) is at
///   data[j / panel * panel_step + k / group * row_step + j % panel * group + k % group],
/// with `panel` and, for 8-bit weights, `group` as the Arithmetic has them; floats have a group of 1.
template <class Weight>
struct Panels {
  const Weight* data = nullptr;
  std::size_t depth = 0;
  std::size_t width = 0;  ///< Aligned.
  std::size_t row_step = 0;
  std::size_t panel_step = 0;
};

/// Weights in 8 bits. Column j is about scale[j] x its integers, `sums[j]` is the sum of that column, and `totals[j]`
/// that of its integers.
struct QuantisedWeights {
  Panels<std::int8_t> integers;
  const float* scale = nullptr;
  const float* sums = nullptr;
  const std::int32_t* totals = nullptr;
};

/// What is done to each value of a product while it is still in a register.
struct Epilogue {
  /// RowMax does not store the product. `out` then has kRowAlignment columns, and the maximum of each of its rows is
  /// raised to the maximum of that row of the product.
  enum Step { Store, Gelu, Accumulate, RowMax };

  MatrixView<float> out;
  const float* bias = nullptr;  ///< Added before the step, if there is one.
  Step step = Store;
};

/// The functions for one instruction set. Sums of integers are exact, and sums of floats have one order for every width
/// of vector. So all sets that fuse a multiplication with an addition give the same bits.
struct Arithmetic {
  std::size_t panel;
  std::size_t group;
  bool fused;

  void (*multiply)(MatrixView<const float> rows, const Panels<float>& weights, const Epilogue& epilogue);
  /// Quantises each row to 8 bits between its own extremes, and then multiplies.
  void (*multiply_quantised)(MatrixView<const float> rows, const QuantisedWeights& weights, const Epilogue& epilogue);
  /// The layer norm: (x - mean) / sqrt(variance + epsilon) x gain + shift, for each row.
  void (*normalise)(MatrixView<const float> rows, const float* gain, const float* shift, float epsilon,
                    MatrixView<float> out);
  /// exp(scale x), over its sum, for each row. The padding need not be zero.
  void (*softmax)(MatrixView<float> rows, float scale);

  /// Replaces an aligned number of `values` by their GELU, and stores its derivative at each in `slopes`.
  void (*gelu_with_slopes)(std::span<float> values, float* slopes);
  /// Takes `grad_normalised` back through the layer norm of `rows`, and adds the result to `grad_rows`.
  void (*normalise_backwards)(MatrixView<const float> rows, const float* gain, float epsilon,
                              MatrixView<const float> grad_normalised, MatrixView<float> grad_rows);
  /// Takes `gradient`, whose padding must be zero, back through the `softmax` that gave `weights`, in place.
  void (*softmax_backwards)(MatrixView<const float> weights, float scale, MatrixView<float> gradient);
};

/// Quantises `row` symmetrically to `integers` from -127 to 127, and returns the scale: what the integer 1 stands for.
float quantise(std::span<const float> row, std::int8_t* integers);

/// The functions for the best instruction set that this processor has.
Arithmetic best_arithmetic();

}  // namespace svmtool
