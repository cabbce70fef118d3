#include "graph/graph.hpp"

#include <fmt/format.h>

#include <utility>

#include "svmtool/error.hpp"

namespace svmtool {
namespace {

Symbol resolved(const Operand& operand, const Symbol& like) {
  const auto* symbol = std::get_if<Symbol>(&operand);
  return symbol != nullptr ? *symbol : like.scalar(std::get<double>(operand));
}

}  // namespace

Symbol Symbol::apply(DataType result, const std::string& op, const std::vector<Operand>& others,
                     Attributes attributes) const {
  std::vector inputs{name};
  for (const Operand& other : others) inputs.push_back(resolved(other, *this).name);
  const std::string output = fmt::format("{}{}", op, graph->nodes.size());
  graph->nodes.push_back({op, std::move(inputs), {output}, std::move(attributes)});
  return {graph, output, result};
}

Symbol Symbol::apply(const std::string& op, const std::vector<Operand>& others, Attributes attributes) const {
  return apply(type, op, others, std::move(attributes));
}

Symbol Symbol::apply(const std::string& op) const { return apply(type, op, {}); }

Symbol Symbol::as(DataType other) const {
  return other == type ? *this : apply(other, "Cast", {}, {{"to", static_cast<std::int64_t>(other)}});
}

Symbol Symbol::scalar(double value) const {
  const auto of = [&](auto number) {
    return graph->constant(type, {}, {reinterpret_cast<const char*>(&number), sizeof number});
  };
  if (type == DataType::Int64) return of(static_cast<std::int64_t>(value));
  return type == DataType::Double ? of(value) : of(static_cast<float>(value));
}

Symbol Symbol::size(std::int64_t axis) const {
  return apply(DataType::Int64, "Shape", {}).apply("Gather", {static_cast<double>(axis)}).as(DataType::Double);
}

Symbol Symbol::reshape(const Integers& shape) const { return apply("Reshape", {graph->constant(shape)}); }

Symbol Symbol::transpose(const Integers& axes) const { return apply("Transpose", {}, {{"perm", axes}}); }

Symbol Symbol::slice(std::int64_t axis, std::size_t first, std::size_t count) const {
  const auto one = [&](auto value) { return graph->constant(Integers{static_cast<std::int64_t>(value)}); };
  return apply("Slice", {one(first), one(first + count), one(axis)});
}

Symbol Symbol::reduce(const std::string& op, std::int64_t axis, bool keep) const {
  const std::int64_t kept = keep ? 1 : 0;
  if (op == "ReduceSum") return apply(op, {graph->constant(Integers{axis})}, {{"keepdims", kept}});
  return apply(op, {}, {{"axes", Integers{axis}}, {"keepdims", kept}});
}

Symbol Symbol::largest(std::size_t count) const {
  Symbol values = apply("TopK", {graph->constant(Integers{static_cast<std::int64_t>(count)})});
  graph->nodes.back().outputs.push_back(values.name + "_positions");
  return values;
}

Symbol where_greater(const Symbol& a, const Operand& b, const Operand& yes, const Operand& no) {
  return a.apply(DataType::Bool, "Greater", {b}).apply(a.type, "Where", {resolved(yes, a), resolved(no, a)});
}

Symbol concatenate(const std::vector<Symbol>& parts, std::int64_t axis) {
  return parts.front().apply("Concat", {parts.begin() + 1, parts.end()}, {{"axis", axis}});
}

Symbol shape_from(const std::vector<Symbol>& lengths) {
  std::vector<Symbol> parts;
  parts.reserve(lengths.size());
  for (const Symbol& length : lengths) parts.push_back(length.as(DataType::Int64).reshape({1}));
  return concatenate(parts, 0);
}

Symbol Graph::input(const std::string& name, DataType type, std::vector<Axis> shape) {
  shape.insert(shape.begin(), "batch");
  inputs.push_back({name, type, std::move(shape)});
  return {this, name, type};
}

void Graph::output(const std::string& name, const Symbol& value, std::vector<Axis> shape) {
  const Symbol plain = value.type == DataType::Double ? value.as(DataType::Float) : value;
  nodes.push_back({"Identity", {plain.name}, {name}, {}});
  shape.insert(shape.begin(), "batch");
  outputs.push_back({name, plain.type, std::move(shape)});
}

void Graph::require_room(double bytes) const {
  for (const Constant& held : constants) bytes += static_cast<double>(held.bytes.size());
  if (bytes <= kMaxGraphBytes) return;
  throw Error(fmt::format("the ONNX file would take more than the limit of {} GiB", kMaxGraphBytes >> 30U),
              "train on fewer samples or features");
}

Symbol Graph::constant(DataType type, Integers shape, std::string_view bytes) {
  require_room(static_cast<double>(bytes.size()));
  constants.push_back({fmt::format("constant{}", constants.size()), type, std::move(shape), std::string(bytes)});
  return {this, constants.back().name, type};
}

}  // namespace svmtool
