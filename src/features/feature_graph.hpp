#pragma once

#include <functional>

#include "features/feature_space.hpp"
#include "graph/scaling.hpp"
#include "nn/transformer.hpp"

// The way from an image to its features, as a Graph.
namespace svmtool {

/// Loads the network of a space on demand, so that an export which is refused never waits for it.
using NetworkLoader = std::function<const Transformer&()>;

/// Adds the input `image`, of 8-bit RGB. Throws a UsageError if `space` is for other images.
Symbol image_input(Graph& graph, const FeatureSpace& space);

/// Reduces `images` to `max_side`, as the decoder does.
Symbol reduced(const Symbol& images, int max_side);

/// Adds the input `image`, or `features` for a table, and returns the unweighted features, batch x dimensions. Throws a
/// UsageError if a descriptor cannot be written as a graph.
Symbol feature_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network);

}  // namespace svmtool
