#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/prediction.hpp"
#include "training/advice.hpp"

namespace svmtool {

/// Throws, naming the sample, if `prediction` failed.
Outcome outcome_of(std::span<const Sample> samples, std::size_t sample, std::optional<ClassId> label,
                   const Prediction& prediction);

/// The same for any task, against the sample's own target. `classes` are the model's.
Outcome judge(std::span<const Sample> samples, std::size_t sample, std::span<const std::string> classes,
              const Prediction& prediction);

/// The positions in `classes` of those of the sample's labels that are there, ascending.
std::vector<ClassId> known_labels(std::span<const std::string> classes, const Sample& sample);

/// What the model said, with classes and labels by name.
Target answer_of(const Outcome& outcome, std::span<const std::string> classes);
Target answer_of(const Prediction& prediction, std::span<const std::string> classes);

NamingCounts count_namings(const Confusion& confusion);
/// The same for each label. Throws a UsageError unless the outcomes are a multi-label model's.
NamingCounts count_labels(std::span<const Outcome> outcomes);

ClassMetrics class_metrics(const NamingCounts& counts, std::size_t label);
/// The mean over the labels that some sample has.
double macro_f1(const NamingCounts& counts);

/// The memory of one table of outcomes and its confusion matrix, with their JSON, which is the largest report.
constexpr std::size_t report_bytes(std::size_t outcomes, std::size_t classes) {
  return 1000 * outcomes + 48 * classes * classes;
}

/// What outcomes of several labels take besides: their probabilities, and a copy.
constexpr std::size_t probability_bytes(std::size_t outcomes, std::size_t labels) {
  return 2 * sizeof(double) * outcomes * labels;
}

MeanAndDeviation mean_and_deviation(std::span<const double> values);

}  // namespace svmtool
