// The Transformer as a Graph.

#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/core.hpp>

#include "nn/transformer.hpp"

namespace svmtool {
namespace {

/// The first `cols` columns of `rows`, row by row.
std::vector<float> without_padding(MatrixView<const float> rows, std::size_t cols) {
  std::vector<float> values;
  for (std::size_t i = 0; i < rows.rows; ++i) values.insert(values.end(), &rows(i, 0), &rows(i, 0) + cols);
  return values;
}

/// `Linear::apply` as a graph. In 8 bits it rounds each token as `multiply_quantised` does. That rounding shifts the
/// features a little, always the same way, and the kernel machines have learned them so.
Symbol applied(const Linear& map, const Symbol& tokens) {
  Graph& graph = *tokens.graph;
  const Matrix<float> weights = map.weights();
  const std::size_t outputs = weights.rows();
  const Indices shape{weights.cols(), outputs};
  const Symbol bias = graph.constant(map.bias());
  if (map.precision() == Precision::Float)
    return tokens.apply("MatMul", {graph.constant(without_padding(transposed(weights), outputs), shape)}) + bias;

  // The weights are stored unsigned, since runtimes let products with signed ones saturate on AVX2.
  constexpr int kZero = 128;
  std::vector<std::uint8_t> stored(weights.values().size());
  std::vector<std::int8_t> integers(weights.cols());
  std::vector<float> scales(outputs);
  std::vector<float> sums(outputs);
  for (std::size_t j = 0; j < outputs; ++j) {
    scales[j] = quantise(weights.row(j), integers.data());
    sums[j] = scales[j] * static_cast<float>(std::accumulate(integers.begin(), integers.end(), 0));
    for (std::size_t k = 0; k < integers.size(); ++k)
      stored[k * outputs + j] = static_cast<std::uint8_t>(integers[k] + kZero);
  }
  const auto byte = [&](int value) {
    return graph.constant(DataType::Uint8, {}, std::string(1, static_cast<char>(value)));
  };
  const Symbol low = tokens.reduce("ReduceMin", -1);
  const Symbol step = (tokens.reduce("ReduceMax", -1) - low).apply("Max", {1e-20}) / 255;
  const Symbol levels = ((tokens - low) / step).apply(DataType::Uint8, "QuantizeLinear", {1, byte(0)});
  const Symbol products =
      levels.apply(DataType::Int32, "MatMulInteger", {graph.constant(stored, shape), byte(0), byte(kZero)});
  return products.as(DataType::Float) * step * graph.constant(scales) + (low * graph.constant(sums) + bias);
}

Symbol attention(const Symbol& query_key_value, const NetworkShape& shape) {
  const auto heads = static_cast<std::int64_t>(shape.heads);
  const auto part = [&](std::size_t which, const Integers& axes) {
    return query_key_value.slice(2, which * shape.width, shape.width).reshape({0, 0, heads, -1}).transpose(axes);
  };
  const double gain = std::sqrt(static_cast<double>(shape.heads) / static_cast<double>(shape.width));
  const Symbol weights = (part(0, {0, 2, 1, 3}).apply("MatMul", {part(1, {0, 2, 3, 1})}) * gain).apply("Softmax");
  return weights.apply("MatMul", {part(2, {0, 2, 1, 3})}).transpose({0, 2, 1, 3}).reshape({0, 0, -1});
}

Symbol gelu(const Symbol& x) { return x * ((x / std::numbers::sqrt2).apply("Erf") + 1) * 0.5; }

/// `scaled_to` and the standardisation as a graph. The result is batch x channels x height x width.
Symbol standardised(const Symbol& images, const SymbolicSize& size, const Standardisation& usual) {
  const Symbol shrunk =
      shrunk_to(images, {images.size(1).apply("Min", {size.height}), images.size(2).apply("Min", {size.width})});
  const Symbol levels = bicubic(shrunk, size).apply("Round").apply("Clip", {0, 255}).transpose({0, 3, 1, 2});
  const auto by_channel = [&](const std::array<double, 3>& values) {
    return images.graph->constant(std::vector<float>(values.begin(), values.end()), {3, 1, 1});
  };
  return (levels / 255 - by_channel(usual.means)) / by_channel(usual.deviations);
}

}  // namespace

Symbol Transformer::positions(Graph& graph, const std::optional<SymbolicSize>& grid) const {
  const std::size_t width = shape_.width;
  if (!grid) {
    const MatrixView<const float> rows = square_start_.view().row_range(leading_.rows(), square_.area());
    return graph.constant(without_padding(rows, width), {rows.rows, width});
  }
  if (shape_.antialias) {
    throw UsageError("ONNX cannot fit this network's positions to images of any shape", "train with another `network`");
  }
  const std::vector<float> trained(positions_.begin() + width, positions_.end());
  const auto side = static_cast<std::int64_t>(shape_.positions);
  cv::Mat halves;  // Half precision saves room, and is still finer than the 8-bit weights.
  cv::Mat(trained).convertTo(halves, CV_16F);
  const Symbol stored = graph.constant(DataType::Half, {1, side, side, static_cast<std::int64_t>(width)},
                                       {halves.ptr<char>(), halves.total() * halves.elemSize()});
  return bicubic(stored.as(DataType::Float), *grid).reshape({1, -1, static_cast<std::int64_t>(width)});
}

std::vector<SymbolicTokens> Transformer::forward(const Symbol& images, const std::optional<SymbolicSize>& grid,
                                                 std::size_t stages) const {
  Graph& graph = *images.graph;
  const std::size_t width = shape_.width;
  const std::size_t patch = shape_.patch;
  const Symbol batch = images.size(0);
  const Symbol side = batch.scalar(static_cast<double>(patch));
  const SymbolicSize cells = grid ? *grid : SymbolicSize{batch.scalar(square_.height), batch.scalar(square_.width)};
  const Symbol planes = standardised(images, {cells.height * side, cells.width * side}, shape_.standardisation);
  const Symbol projection =
      graph.constant(without_padding(patch_projection_.weights(), 3 * patch * patch), {width, 3, patch, patch});
  const Symbol patches = planes.apply("Conv", {projection, graph.constant(patch_projection_.bias())},
                                      {{"strides", Integers(2, static_cast<std::int64_t>(patch))}});
  const Symbol leading = graph.constant(without_padding(leading_, width), {leading_.rows(), width})
                             .apply("Expand", {shape_from({batch, batch.scalar(1), batch.scalar(1)})});
  Symbol tokens = concatenate({leading, patches.reshape({0, 0, -1}).transpose({0, 2, 1}) + positions(graph, grid)}, 1);

  const auto normalised = [&](const Norm& norm) {
    const auto of = [&](const std::vector<float>& all) {
      return graph.constant(std::vector(all.begin(), all.begin() + width));
    };
    return tokens.apply("LayerNormalization", {of(norm.gain), of(norm.shift)},
                        {{"epsilon", static_cast<float>(shape_.epsilon)}});
  };
  std::vector<SymbolicTokens> outputs;
  for (std::size_t done = 1; outputs.size() < stages; ++done) {
    const Layer& layer = layers_[done - 1];
    const Symbol attended = attention(applied(layer.maps[QueryKeyValue], normalised(layer.norm1)), shape_);
    tokens = tokens + applied(layer.maps[AttentionOutput], attended);
    tokens = tokens + applied(layer.maps[Contract], gelu(applied(layer.maps[Expand], normalised(layer.norm2))));
    while (outputs.size() < stages && layers_up_to(outputs.size()) == done) {
      const Symbol all = normalised(last_norm_);
      outputs.push_back({all.slice(1, 0, 1).reshape({0, -1}), all.slice(1, leading_.rows(), INT32_MAX)});
    }
  }
  return outputs;
}

}  // namespace svmtool
