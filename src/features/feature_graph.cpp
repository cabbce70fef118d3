#include "features/feature_graph.hpp"

#include <fmt/format.h>

namespace svmtool {
namespace {

/// The descriptor `rgb` as a graph.
Symbol rgb_graph(const Symbol& images, int bins) {
  Graph& graph = *images.graph;
  const auto levels = static_cast<float>(bins);
  const Symbol steps = (images.reshape({0, -1, 3}).transpose({0, 2, 1}) * (bins / 256.0)).apply("Floor");
  const Symbol strides = graph.constant(std::vector{levels * levels, levels, 1.0F}, {3, 1});
  const Symbol cells = (steps * strides).reduce("ReduceSum", 1, /*keep=*/false);
  const Symbol batch = images.size(0);
  const Symbol zeros = cells.scalar(0).apply("Expand", {shape_from({batch, batch.scalar(bins * bins * bins)})});
  const Symbol counts =
      zeros.apply("ScatterElements", {cells.as(DataType::Int64), cells * 0 + 1}, {{"axis", 1}, {"reduction", "add"}});
  return counts / counts.reduce("ReduceSum", 1);
}

/// The descriptor `network` as a graph: see nn/pooling.hpp.
Symbol network_graph(const Symbol& images, const Transformer& transformer) {
  const std::vector<SymbolicTokens> stages = transformer.forward(images, std::nullopt, Transformer::kStages);
  std::vector blocks{stages.back().class_token};
  for (const SymbolicTokens& stage : stages) blocks.push_back(stage.patches.reduce("ReduceMean", 1, /*keep=*/false));
  return concatenate(blocks, 1);
}

}  // namespace

Symbol image_input(Graph& graph, const FeatureSpace& space) {
  const ExtractorSettings& settings = *space.extractor;
  if (space.has_own_range() || has_bands(space) || settings.bands > 0 || settings.decode.rgb_bands) {
    throw UsageError("an ONNX file takes 8-bit colour, and the model was trained on deeper images, or on chosen bands",
                     "train on the 8-bit images that the other program will give it");
  }
  return graph.input("image", DataType::Uint8, {"height", "width", 3});
}

Symbol reduced(const Symbol& images, int max_side) {
  const SymbolicSize size = size_of(images);
  const Symbol longest = size.height.apply("Max", {size.width});
  const auto scaled = [&](const Symbol& side) {
    return ((side * max_side + (longest / 2).floor()) / longest).floor().apply("Clip", {1, side});
  };
  return shrunk_to(images, {scaled(size.height), scaled(size.width)});
}

Symbol feature_graph(Graph& graph, const FeatureSpace& space, const NetworkLoader& network) {
  if (!space.extractor)
    return graph.input("features", DataType::Float, {static_cast<std::int64_t>(space.dimensions())});
  const Symbol images = reduced(image_input(graph, space), space.extractor->decode.max_side);
  std::vector<std::string> others = space.descriptors();
  std::erase_if(others, [](const std::string& name) { return name == "rgb" || name == "network"; });
  if (!others.empty()) {
    throw UsageError(
        fmt::format("the model's features are {}, and an ONNX file can compute only rgb, network and tuned",
                    space.name),
        "train with one of those as `features`", {Diagnosis::NotExportable, space.has_network() ? "network" : "rgb"});
  }
  std::vector<Symbol> parts;
  for (const std::string& name : space.descriptors())
    parts.push_back(name == "rgb" ? rgb_graph(images, space.extractor->bins) : network_graph(images, network()));
  return concatenate(parts, 1);
}

}  // namespace svmtool
