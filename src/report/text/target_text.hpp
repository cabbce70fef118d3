#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/text/table.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"

// What the reports say of a regression, and of several labels.
namespace svmtool {

/// A figure of one row of `cv`, beside its error.
struct RowScore {
  const char* key;    ///< In JSON and CSV.
  const char* title;  ///< In a table for people.
  std::string text;
  double value = 0;
};

/// The balanced accuracy; or MAE and R²; or macro F1 and mean average precision.
std::vector<RowScore> row_scores(const CvRow& row, Task task);

/// One of a regression's metrics, over the folds of `row`.
MeanAndDeviation over_folds(const CvRow& row, double RegressionMetrics::*metric);

/// Precision, recall, F1, support and average precision. Percentages if `for_people`, else exact fractions.
Table label_table(std::span<const Outcome> outcomes, std::span<const std::string> labels, bool for_people);

/// The metrics of a regression's test, with their intervals, unrounded.
Table regression_numbers(const Evaluation& result);

/// Each sample once, the furthest from its target first. Those whose labels are all right are left out.
std::vector<const Outcome*> worst_first(std::span<const Outcome> outcomes);

/// The first few of those, for a regression.
Table residual_table(std::span<const Outcome> outcomes, const Features& data);

/// The scores of a test of either task, in a few sentences.
std::string target_summary(const Features& data, const Evaluation& result);

}  // namespace svmtool
