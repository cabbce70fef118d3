#pragma once

#include <span>
#include <vector>

#include "model/calibration.hpp"
#include "training/held_out.hpp"

namespace svmtool {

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
