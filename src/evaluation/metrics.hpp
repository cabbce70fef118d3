#pragma once

#include <optional>
#include <span>

#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

/// Throws, naming the sample, if `prediction` failed.
Outcome outcome_of(std::span<const Sample> samples, std::size_t sample, std::optional<ClassId> label,
                   const Prediction& prediction);

MeanAndDeviation mean_and_deviation(std::span<const double> values);

}  // namespace svmtool
