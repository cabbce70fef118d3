#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/json/values.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/prediction.hpp"

// The JSON of outcomes, whatever their task, and of what follows from them.
namespace svmtool {

/// [low, high], or null.
OrderedJson interval_json(const std::optional<Interval>& interval);

/// Where the sample is, its target as "label", and the answer as "predicted".
OrderedJson outcome_json(const Outcome& outcome, const Sample& sample, std::span<const std::string> classes);

/// Adds the metrics of a multi-label model's outcomes.
void add_labels_json(std::span<const Outcome> outcomes, std::span<const std::string> labels, OrderedJson& object);

/// Adds the intervals of the errors, and the comparison if there is one.
void add_uncertainty_json(const Evaluation& result, std::span<const Sample> samples, const char* noun,
                          OrderedJson& object);

}  // namespace svmtool
