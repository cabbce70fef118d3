#pragma once

#include <optional>
#include <span>

#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/prediction.hpp"
#include "training/advice.hpp"

namespace svmtool {

/// Throws, naming the sample, if `prediction` failed.
Outcome outcome_of(std::span<const Sample> samples, std::size_t sample, std::optional<ClassId> label,
                   const Prediction& prediction);

NamingCounts count_namings(const Confusion& confusion);

/// The memory of one table of outcomes and its confusion matrix, with their JSON, which is the largest report.
constexpr std::size_t report_bytes(std::size_t outcomes, std::size_t classes) {
  return 1000 * outcomes + 48 * classes * classes;
}

MeanAndDeviation mean_and_deviation(std::span<const double> values);

}  // namespace svmtool
