#pragma once

#include "svmtool/cross_validation.hpp"
#include "training/training_set.hpp"

namespace svmtool {

constexpr double kSignificance = 0.05;

/// The corrected resampled t-test of Nadeau and Bengio (Machine Learning 52, 2003). Folds share training samples, so
/// the variance of the mean difference is taken as s^2 (1 / (folds x repeats) + 1 / (folds - 1)), where s^2 is the
/// variance of one fold's difference. Three folds say little about s^2, so it is the larger of what the folds show and
/// what the paired mistakes within them imply, with each unit of samples as one observation.
Verdict compare_rows(const CvResult& result, const LabelledData& data);

/// The chance that Student's t with `degrees` of freedom is further from 0 than `t`.
double two_sided_p_value(double t, double degrees);

}  // namespace svmtool
