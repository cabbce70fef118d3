#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace svmtool {

/// Turns decision values into probabilities, in the same order: softmax(scores / temperature), after which the
/// largest probability is corrected along a rising broken line, by changing that sample's temperature.
struct Calibration {
  double temperature = 1;
  /// The line's corners between (1/k, 1/k) and (1, 1). With none, the softmax stands.
  std::vector<double> claimed;
  std::vector<double> observed;

  [[nodiscard]] std::vector<double> probabilities(std::span<const double> scores) const;
  /// The largest of those, to six digits, in a thirtieth of the time.
  [[nodiscard]] double largest_probability(std::span<const double> scores) const;
};

/// How a multi-label model decides on one label: Platt's sigmoid of its decision value, and a threshold on that.
struct LabelRule {
  double slope = 1;
  double offset = 0;
  double threshold = 0.5;

  [[nodiscard]] double probability(double score) const { return 1 / (1 + std::exp(-slope * score - offset)); }
};

/// exp(sharpness x score), divided by its sum.
std::vector<double> softmax(std::span<const double> scores, double sharpness);

}  // namespace svmtool
