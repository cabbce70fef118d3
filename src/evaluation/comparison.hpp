#pragma once

#include "svmtool/cross_validation.hpp"
#include "training/training_set.hpp"

namespace svmtool {

/// A variant of the corrected resampled t-test of Nadeau and Bengio (Machine Learning 52, 2003). Folds share training
/// samples, so the variance of the mean difference is taken as s^2 (1 / (folds x repeats) + 1 / (folds - 1)), where s^2
/// is the variance of one fold's difference. They take s^2 and the degrees of freedom from the folds, but three folds
/// say little. Here s^2 is the larger of what the folds show and what the paired mistakes within them imply, with each
/// unit of samples as one observation, and the degrees of freedom are those of the units.
/// tests/evaluation/verdict_test.cpp measures how often that names a winner among equals.
Verdict compare_rows(const CvResult& result, const LabelledData& data);

}  // namespace svmtool
