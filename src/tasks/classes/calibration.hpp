#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "learning/targets.hpp"

namespace svmtool {

/// Turns decision values into probabilities, in the same order: softmax(scores / temperature), after which the
/// largest probability is corrected along a rising broken line, by changing that sample's temperature.
struct Calibration {
  double temperature = 1;
  /// The line's corners between (1/k, 1/k) and (1, 1). With none, the softmax stands.
  std::vector<double> claimed;
  std::vector<double> observed;

  [[nodiscard]] std::vector<double> probabilities(std::span<const double> scores) const;
  /// The probabilities within an exported graph, for `scores` of the shape batch x `classes`.
  [[nodiscard]] Symbol probabilities(const Symbol& scores, std::size_t classes) const;
  /// The largest probability, to six digits, in a thirtieth of the time that all of them take.
  [[nodiscard]] double largest_probability(std::span<const double> scores) const;
};

/// exp(sharpness x score), divided by its sum.
std::vector<double> softmax(std::span<const double> scores, double sharpness);

struct FittedCalibration {
  Calibration calibration;
  /// To be added to each class's decision value before the calibration is applied. All 0 unless `balanced`.
  std::vector<double> offsets;
};

/// Finds the temperature that makes the labels of `held_out` most likely, and then the correction of the largest
/// probability, if there are enough samples to see one. If `balanced`, the probabilities are those of a world in which
/// classes are equally frequent, and not of the `class_sizes` seen in training.
FittedCalibration calibrate(const HeldOutScores& held_out, std::span<const std::size_t> class_sizes, bool balanced);

}  // namespace svmtool
