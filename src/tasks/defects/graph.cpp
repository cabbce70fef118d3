// A GoodPartsHead as a Graph.

#include "tasks/defects/head.hpp"

namespace svmtool {
namespace {

/// Computes `patch_grid` within the graph.
SymbolicSize grid_graph(const SymbolicSize& size, const NetworkSettings& network) {
  const Symbol aspect = size.height.apply("Max", {size.width}) / size.height.apply("Min", {size.width});
  const Symbol most = aspect.scalar(static_cast<double>(most_patches(network)));
  const int side = network.side / static_cast<int>(network.shape.patch);
  const Symbol across = (most / aspect).apply("Sqrt").floor().apply("Clip", {1, 1.0 * side});
  const Symbol along = (across * aspect).apply("Round").apply("Min", {(most / across).floor()});
  return {where_greater(size.height, size.width, along, across), where_greater(size.height, size.width, across, along)};
}

Symbol unit_rows(const Symbol& rows) { return rows / rows.reduce("ReduceL2", -1).apply("Max", {1e-20}); }

}  // namespace

void GoodPartsHead::write_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) const {
  const Symbol images = image_input(graph, space);
  const SymbolicSize grid = grid_graph(size_of(images), extractor.network());
  const std::vector<SymbolicTokens> stages =
      network().forward(reduced(images, space.extractor->decode.max_side), grid, 2);
  const Symbol queries = unit_rows(concatenate({unit_rows(stages[0].patches), unit_rows(stages[1].patches)}, 2));
  const Tokens& tokens = memory->tokens();
  const Symbol known =
      graph.constant(std::vector(tokens.values().begin(), tokens.values().end()), {tokens.rows(), tokens.cols()});
  const Symbol cosines = queries.apply("MatMul", {unit_rows(known.as(DataType::Float)).transpose({1, 0})});
  const Symbol patches = (cosines.reduce("ReduceMax", 2, /*keep=*/false) * -1 + 1).apply("Max", {0}) / unit;
  const Symbol score = patches.largest(worst_patches(extractor.network())).reduce("ReduceMean", 1, /*keep=*/false);
  graph.output("score", score);
  graph.output("label", where_greater(score, threshold(), kDefect, kGood).as(DataType::Int64));
  graph.output("patches", patches.apply("Reshape", {shape_from({images.size(0), grid.height, grid.width})}),
               {"rows", "columns"});
}

}  // namespace svmtool
