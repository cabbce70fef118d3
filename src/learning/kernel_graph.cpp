// A KernelHead as a Graph. From the features on, it computes in doubles.

#include <cmath>

#include "learning/kernel_head.hpp"

namespace svmtool {
namespace {

Symbol weighted_graph(const Weighting& weighting, const FeatureSpace& space, Symbol features) {
  Graph& graph = *features.graph;
  std::vector<double> gains;
  for (std::size_t b = 0; b < space.blocks.size(); ++b)
    gains.resize(gains.size() + space.blocks[b].size, weighting.blocks[b]);
  for (std::size_t j = 0; j < weighting.factors.size(); ++j) gains[j] *= weighting.factors[j];
  features = features.as(DataType::Double);
  if (!weighting.centres.empty()) features = features - graph.constant(weighting.centres);
  // The support vectors were rounded to floats, and a sample that equals one must still do so.
  return (features * graph.constant(gains)).as(DataType::Float).as(DataType::Double);
}

/// Each column in 256 steps between its extremes. That is far finer than what a network of 8 bits computes, and takes
/// a quarter of the room.
Symbol quantised_graph(Graph& graph, std::vector<float> values, std::size_t cols) {
  std::vector<float> lows(cols, HUGE_VALF);
  std::vector<float> steps(cols, 1e-20F);
  for (std::size_t i = 0; i < values.size(); ++i) lows[i % cols] = std::min(lows[i % cols], values[i]);
  for (std::size_t i = 0; i < values.size(); ++i)
    steps[i % cols] = std::max(steps[i % cols], (values[i] -= lows[i % cols]) / 255);
  std::vector<std::uint8_t> levels(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    levels[i] = static_cast<std::uint8_t>(std::lround(values[i] / steps[i % cols]));
  return graph.constant(levels, {values.size() / cols, cols}).as(DataType::Float) * graph.constant(steps) +
         graph.constant(lows);
}

Symbol support_graph(Graph& graph, VectorsView support, const FeatureSpace& space) {
  graph.require_room(static_cast<double>(sizeof(float) * support.rows) * static_cast<double>(support.cols));
  // Runtimes refuse an empty matrix. A row that no machine uses does no harm.
  const std::size_t rows = std::max<std::size_t>(1, support.rows);
  std::vector<float> values(rows * support.cols);
  for (std::size_t i = 0; i < support.rows; ++i)
    support.for_each(i, [&](std::size_t j, float value) { values[i * support.cols + j] = value; });
  const NetworkSettings* network = network_of(space);
  const bool is_coarse = network != nullptr && network->precision == Precision::Int8;
  return (is_coarse ? quantised_graph(graph, values, support.cols) : graph.constant(values, {rows, support.cols}))
      .as(DataType::Double);
}

/// batch x support vectors
Symbol measure_graph(Measure measure, const Symbol& samples, const Symbol& support) {
  if (measure == Measure::Dot) return samples.apply("MatMul", {support.transpose({1, 0})});
  if (measure == Measure::SquaredDistance) {
    // |x|^2 + |y|^2 - 2 x.y is one product of matrices. Its rounding is kept small by centring, and what is left of it
    // between equal vectors is set to 0: see `measure_rows`.
    const Symbol centre = support.reduce("ReduceMean", 0);
    const Symbol x = samples - centre;
    const Symbol y = (support - centre).transpose({1, 0});
    const Symbol lengths = (x * x).reduce("ReduceSum", 1) + (y * y).reduce("ReduceSum", 0);
    const Symbol squares = lengths - x.apply("MatMul", {y}) * 2;
    return where_greater(lengths * 1e-14, squares, 0, squares);
  }
  const Symbol x = samples.reshape({0, 1, -1});
  const Symbol terms = measure == Measure::Intersection
                           ? x.apply("Min", {support})
                           : (x - support).apply("Pow", {2}) / (x + support).apply("Max", {1e-300});
  // A negative feature is not allowed, and makes the answer NaN.
  return terms.reduce("ReduceSum", 2, /*keep=*/false) + samples.reduce("ReduceMin", 1).apply("Sqrt") * 0;
}

}  // namespace

void KernelHead::write_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) const {
  const Symbol samples = weighted_graph(weighting, space, feature_graph(graph, space, network));
  const Symbol measures = measure_graph(kernel.type->measure, samples, support_graph(graph, support_vectors, space));
  const std::size_t rows = std::max<std::size_t>(1, support_vectors.rows());
  graph.require_room(static_cast<double>(sizeof(double) * rows * machines.size()));
  std::vector<double> coefficients(rows * machines.size());
  std::vector<double> biases;
  for (const Machine& machine : machines) {
    for (std::size_t i = 0; i < machine.support.size(); ++i)
      coefficients[machine.support[i] * machines.size() + biases.size()] += machine.coefficients[i];
    biases.push_back(machine.bias);
  }
  write_answer(kernel.type->map_graph(kernel.parameters, measures)
                   .apply("MatMul", {graph.constant(coefficients, {rows, machines.size()})}) +
               graph.constant(biases));
}

}  // namespace svmtool
