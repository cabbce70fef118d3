#include "graph/scaling.hpp"

namespace svmtool {
namespace {

/// Shrinks the rows to `count`, and then swaps rows and columns. ONNX's Resize cannot average before operator set 18,
/// and then with other weights. So each new row gathers the few old ones that it covers, weighted by their overlap.
Symbol shrunk_and_turned(const Symbol& images, const Symbol& count) {
  const auto counting = [](const Symbol& end) { return end.scalar(0).apply("Range", {end, 1}); };
  const Symbol length = images.size(1);
  const Symbol step = length / count;
  const Symbol starts = counting(count).reshape({-1, 1}) * step;
  const Symbol rows = starts.floor() + counting((step - 1e-9).floor() + 2);  // count x taps
  const Symbol overlaps = (rows + 1).apply("Min", {starts + step}) - rows.apply("Max", {starts});
  const Symbol weights = (overlaps.apply("Max", {0}) / step).as(DataType::Float).reshape({0, 0, 1, 1});
  const Symbol taps = images.apply("Gather", {rows.apply("Min", {length - 1}).as(DataType::Int64)}, {{"axis", 1}});
  return (taps.as(DataType::Float) * weights).reduce("ReduceSum", 2, /*keep=*/false).transpose({0, 2, 1, 3});
}

}  // namespace

Symbol shrunk_to(const Symbol& images, const SymbolicSize& size) {
  return shrunk_and_turned(shrunk_and_turned(images, size.height), size.width).apply("Round");
}

Symbol bicubic(const Symbol& planes, const SymbolicSize& size) {
  const Symbol absent{planes.graph, ""};
  const Symbol shape = shape_from({planes.size(0), planes.size(1), size.height, size.width});
  return planes.apply("Resize", {absent, absent, shape}, {{"mode", "cubic"}});
}

}  // namespace svmtool
