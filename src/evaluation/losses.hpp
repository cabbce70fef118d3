#pragma once

#include <span>
#include <vector>

#include "svmtool/evaluation.hpp"

// The error of any task, taken apart by sample. That is all that intervals and comparisons need to know of a task.
namespace svmtool {

/// The share that is wrong, the RMSE, or 1 - macro F1. There is at least one outcome.
double task_error(std::span<const Outcome> outcomes);

/// What each of `own` adds to its error, beside a model that made `other` of the same samples. The mean of
/// losses(a, b) - losses(b, a) is exactly the error of a less that of b, and a sample on which they agree adds nothing.
/// The mean of losses(a, a) varies as the error of a does: that is the delta method.
std::vector<double> losses(std::span<const Outcome> own, std::span<const Outcome> other);

/// The labels that were given wrongly, or missed.
std::vector<ClassId> wrong_labels(const LabelsOutcome& outcome);

/// How wrong one answer is: 1 for a wrong class, the size of the residual, or the number of wrong labels.
double miss_of(const Outcome& outcome);

}  // namespace svmtool
