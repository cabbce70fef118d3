#include <onnx/checker.h>
#include <onnx/onnx_pb.h>

#include <exception>
#include <string>

#include "graph/onnx_file.hpp"

namespace svmtool {
namespace {

constexpr int kOperatorSet = 17;
constexpr int kFormatVersion = 8;  ///< The oldest format with this operator set, so that older runtimes can open it.

void fill(onnx::ValueInfoProto& proto, const Graph::Port& port) {
  proto.set_name(port.name);
  onnx::TypeProto::Tensor& tensor = *proto.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(static_cast<int>(port.type));
  for (const Graph::Axis& axis : port.shape) {
    auto& dimension = *tensor.mutable_shape()->add_dim();
    if (const auto* length = std::get_if<std::int64_t>(&axis)) dimension.set_dim_value(*length);
    if (const auto* name = std::get_if<std::string>(&axis)) dimension.set_dim_param(*name);
  }
}

void fill(onnx::AttributeProto& proto, const Attributes::value_type& attribute) {
  using Proto = onnx::AttributeProto;
  constexpr Proto::AttributeType kTypes[]{Proto::INT, Proto::FLOAT, Proto::STRING, Proto::INTS};
  const auto& value = attribute.second;
  proto.set_name(attribute.first);
  proto.set_type(kTypes[value.index()]);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) proto.set_i(*integer);
  if (const auto* number = std::get_if<float>(&value)) proto.set_f(*number);
  if (const auto* text = std::get_if<std::string>(&value)) proto.set_s(*text);
  if (const auto* list = std::get_if<Integers>(&value)) proto.mutable_ints()->Add(list->begin(), list->end());
}

void fill(onnx::GraphProto& proto, const Graph& graph) {
  proto.set_name("svmtool");
  for (const Graph::Port& port : graph.inputs) fill(*proto.add_input(), port);
  for (const Graph::Port& port : graph.outputs) fill(*proto.add_output(), port);
  for (const Graph::Constant& constant : graph.constants) {
    onnx::TensorProto& tensor = *proto.add_initializer();
    tensor.set_name(constant.name);
    tensor.set_data_type(static_cast<int>(constant.type));
    tensor.mutable_dims()->Add(constant.shape.begin(), constant.shape.end());
    tensor.set_raw_data(constant.bytes);
  }
  for (const Graph::Node& node : graph.nodes) {
    onnx::NodeProto& step = *proto.add_node();
    step.set_op_type(node.op);
    for (const std::string& input : node.inputs) step.add_input(input);
    for (const std::string& output : node.outputs) step.add_output(output);
    for (const auto& attribute : node.attributes) fill(*step.add_attribute(), attribute);
  }
}

}  // namespace
}  // namespace svmtool

bool svmtool_encode_onnx(const svmtool::Graph& graph, const char* release, std::string& bytes) {
  try {
    onnx::ModelProto model;
    model.set_ir_version(svmtool::kFormatVersion);
    model.set_producer_name("svmtool");
    model.set_producer_version(release);
    model.add_opset_import()->set_version(svmtool::kOperatorSet);
    for (const auto& [key, value] : graph.metadata) {
      onnx::StringStringEntryProto& entry = *model.add_metadata_props();
      entry.set_key(key);
      entry.set_value(value);
    }
    svmtool::fill(*model.mutable_graph(), graph);
    onnx::checker::check_model(model);
    bytes = model.SerializeAsString();
    return true;
  } catch (const std::exception& error) {
    bytes = error.what();
    return false;
  }
}
