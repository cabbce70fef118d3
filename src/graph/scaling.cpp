#include "graph/scaling.hpp"

// ONNX's own Resize cannot average, and its cubic rounds otherwise than OpenCV's. So each new row gathers the few old
// ones that it is made of. That step also swaps rows and columns, so that a second one scales the other axis.
namespace svmtool {
namespace {

/// 0, 1, 2 ... below `end`.
Symbol range_below(const Symbol& end) { return end.scalar(0).apply("Range", {end, 1}); }

/// Makes each new row a weighted sum of old ones, and then swaps rows and columns. `rows` and `weights` have the shape
/// new rows x taps. Rows beyond the edge repeat it.
Symbol resampled_and_transposed(const Symbol& images, const Symbol& rows, const Symbol& weights) {
  const Symbol inside = rows.apply("Clip", {0, images.size(1) - 1}).as(DataType::Int64);
  const Symbol taps = images.apply("Gather", {inside}, {{"axis", 1}}).as(DataType::Float);
  const Symbol terms = taps * weights.as(DataType::Float).reshape({0, 0, 1, 1});
  return terms.reduce("ReduceSum", 2, /*keep=*/false).transpose({0, 2, 1, 3});
}

/// An old row weighs as much as it overlaps the new one.
Symbol averaged_rows(const Symbol& images, const Symbol& count) {
  const Symbol step = images.size(1) / count;
  const Symbol starts = range_below(count).reshape({-1, 1}) * step;
  const Symbol rows = starts.floor() + range_below((step - 1e-9).floor() + 2);
  const Symbol overlaps = (rows + 1).apply("Min", {starts + step}) - rows.apply("Max", {starts});
  return resampled_and_transposed(images, rows, overlaps.apply("Max", {0}) / step);
}

/// Keys' cubic with a = -0.75. OpenCV keeps its weights to 11 bits.
Symbol cubic_rows(const Symbol& images, const Symbol& count) {
  constexpr double kA = -0.75;
  const Symbol centres = (range_below(count).reshape({-1, 1}) + 0.5) * (images.size(1) / count) - 0.5;
  const Symbol rows = (centres + 1).floor() - 2 + range_below(count.scalar(4));
  const Symbol x = (rows - centres).apply("Abs");
  const Symbol weights = where_greater(x, 1, (((x - 5) * x + 8) * x - 4) * kA, (x * (kA + 2) - (kA + 3)) * x * x + 1);
  return resampled_and_transposed(images, rows, (weights * 2048).apply("Round") / 2048);
}

}  // namespace

Symbol shrunk_to(const Symbol& images, const SymbolicSize& size) {
  return averaged_rows(averaged_rows(images, size.height), size.width).apply("Round");
}

Symbol bicubic(const Symbol& images, const SymbolicSize& size) {
  return cubic_rows(cubic_rows(images, size.height), size.width);
}

}  // namespace svmtool
