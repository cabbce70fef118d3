#include "graph/onnx_file.hpp"
#include "learning/head.hpp"
#include "nn/hub.hpp"

namespace svmtool {

void Model::export_onnx(const std::string& path, const std::optional<std::string>& network, Observer& observer) const {
  if (network && !space().has_network()) throw UsageError("the model uses no network, so `network` does not apply");
  check_output_path(path, std::array{source_}, OutputKind::Onnx);
  Graph graph;
  LazyTransformer transformer;
  contents_->head->write_graph(
      graph, space(), [&]() -> const Transformer& { return transformer.get(*network_of(space()), network, observer); });
  graph.metadata = {{"task", task().name}, {"classes", names_json(classes()).dump()}};
  if (!space().columns.empty()) graph.metadata["columns"] = names_json(space().columns).dump();
  write_file(path, encode_onnx(graph), OutputKind::Onnx);
}

}  // namespace svmtool
