#pragma once

#include <functional>
#include <span>
#include <vector>

#include "learning/outcome.hpp"

// The test of a stored model, alone or against another. It is the same for every task, whatever the model reads.
namespace svmtool {

/// A model with the samples that it can read.
struct TestedModel {
  const Model& model;
  std::span<const Sample> samples;
  std::vector<bool> seen;  ///< Whether the model was trained on each sample, or on a relative of it.
  std::function<std::vector<Outcome>(const Indices& rows)> outcomes;
};

/// Scores `own` on the samples that it has not seen. With an `other`, it scores both on the samples that neither has
/// seen, which are paired by name, and compares them. `units` are the groups of `own.samples`.
ModelTest test_model(const TestedModel& own, const TestedModel* other, Indices units, const EvaluationOptions& options,
                     Observer& observer);

/// Throws a UsageError unless the two models have one task.
void require_comparable(const Model& model, const Model& other);

/// What the API shows of `test`.
Evaluation evaluation_of(ModelTest test);

}  // namespace svmtool
