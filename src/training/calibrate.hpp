#pragma once

#include <span>
#include <vector>

#include "model/calibration.hpp"
#include "training/held_out.hpp"
#include "training/targets.hpp"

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

/// For each label, Platt's sigmoid on the held-out `scores` of samples with these `targets`, and a threshold. With
/// calibrated probabilities, F1 is greatest at a threshold of half that greatest F1 (Lipton, Elkan and Naryanaswamy,
/// 2014). That is far steadier than the best cut between two samples.
std::vector<LabelRule> fit_label_rules(const Targets& targets, const Matrix<double>& scores);

/// Half the width of intervals that hold `kEstimateCoverage` of new targets: the conformal quantile of the sizes of
/// the held-out residuals.
double fit_margin(const Targets& targets, const Matrix<double>& scores);

}  // namespace svmtool
