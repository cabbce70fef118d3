#pragma once

#include <span>
#include <vector>

#include "svmtool/evaluation/outcome.hpp"

namespace svmtool {

struct ReliabilityBin {
  std::size_t samples = 0;
  double confidence = 0;  ///< The mean; 0 for an empty bin, like `accuracy`.
  double accuracy = 0;
};

/// Accuracy against confidence in 10 bins of equal width, over the outcomes that have a confidence and a known class.
std::vector<ReliabilityBin> reliability(std::span<const Outcome> outcomes);

/// The mean gap between confidence and accuracy, with each bin weighted by its samples.
double expected_calibration_error(std::span<const ReliabilityBin> bins);

}  // namespace svmtool
