#include "report/text/target_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "evaluation/losses.hpp"
#include "evaluation/metrics.hpp"
#include "report/text/class_tables.hpp"
#include "report/text/wording.hpp"

namespace svmtool {
namespace {

std::string r2_text(double r2) { return std::isfinite(r2) ? fmt::format("{:.4f}", r2) : "-"; }

/// A label that was given or missed with certainty counts more.
double surprise_of(const Outcome& outcome) {
  if (!outcome.labels) return miss_of(outcome);
  const LabelsOutcome& labels = *outcome.labels;
  double sum = 0;
  for (const ClassId label : wrong_labels(labels))
    sum += std::abs(labels.probabilities[label] - (std::ranges::binary_search(labels.truth, label) ? 1 : 0));
  return sum;
}

}  // namespace

std::vector<RowScore> row_scores(const CvRow& row, Task task) {
  const auto percentage = [](const char* key, const char* title, double value) {
    return RowScore{key, title, percent(value, 2), value};
  };
  if (task == Task::Classes)
    return {percentage("balanced_accuracy", "balanced acc. %", balanced_accuracy(row.confusion))};
  if (task == Task::MultiLabel) {
    const MultiLabelMetrics metrics = multi_label_metrics(row.outcomes());
    return {percentage("macro_f1", "macro F1 %", metrics.macro_f1),
            percentage("mean_average_precision", "mAP %", metrics.mean_average_precision)};
  }
  const double mae = over_folds(row, &RegressionMetrics::mae).mean;
  const double r2 = over_folds(row, &RegressionMetrics::r2).mean;
  return {{"mae", "MAE", error_text(task, mae), mae}, {"r2", "R²", r2_text(r2), r2}};
}

MeanAndDeviation over_folds(const CvRow& row, double RegressionMetrics::*metric) {
  std::vector<double> values;
  values.reserve(row.folds.size());
  // A fold of a few groups may have far less spread than the data, so R² takes the variance of all targets.
  std::vector<double> truths;
  for (const Outcome& outcome : row.outcomes()) truths.push_back(outcome.number.value().truth);
  const double variance = std::pow(mean_and_deviation(truths).deviation, 2) * share(truths.size() - 1, truths.size());
  for (const FoldResult& fold : row.folds) {
    RegressionMetrics own = regression_metrics(fold.outcomes);
    own.r2 = 1 - own.rmse * own.rmse / variance;
    values.push_back(own.*metric);
  }
  return mean_and_deviation(values);
}

Table label_table(std::span<const Outcome> outcomes, std::span<const std::string> labels, bool for_people) {
  const std::vector<LabelMetrics> metrics = multi_label_metrics(outcomes).labels;
  Table table = per_class_table(std::vector<ClassMetrics>(metrics.begin(), metrics.end()), labels, for_people);
  table.header.front() = "label";
  table.header.emplace_back(for_people ? "average precision %" : "average_precision");
  table.alignment += 'r';
  for (std::size_t label = 0; label < metrics.size(); ++label) {
    const double value = metrics[label].average_precision;
    table.rows[label].push_back(!for_people                  ? fmt::to_string(value)
                                : metrics[label].support > 0 ? percent(value)
                                                             : "-");
  }
  return table;
}

Table regression_numbers(const Evaluation& result) {
  const RegressionMetrics metrics = regression_metrics(result.outcomes);
  Table table{{"metric", "value", "low", "high"}};
  const auto add = [&](const char* name, double value, const std::optional<Interval>& interval) {
    table.rows.push_back({name, std::isnan(value) ? "" : fmt::to_string(value),
                          interval ? fmt::to_string(interval->low) : "",
                          interval ? fmt::to_string(interval->high) : ""});
  };
  add("rmse", metrics.rmse, result.intervals.error);
  add("mae", metrics.mae, result.intervals.mae);
  add("r2", metrics.r2, std::nullopt);
  add("coverage", metrics.coverage, std::nullopt);
  return table;
}

std::vector<const Outcome*> worst_first(std::span<const Outcome> outcomes) {
  std::vector<const Outcome*> ranked;
  for (const Outcome& outcome : outcomes) {
    if (miss_of(outcome) > 0) ranked.push_back(&outcome);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const Outcome* outcome) { return surprise_of(*outcome); });
  std::set<std::size_t> seen;
  std::erase_if(ranked, [&](const Outcome* outcome) { return !seen.insert(outcome->sample).second; });
  return ranked;
}

Table residual_table(std::span<const Outcome> outcomes, const Features& data) {
  constexpr std::size_t kListed = 5;
  const double rmse = task_error(outcomes);
  Table table{{"true", "predicted", data.noun()}, "rrl", {}, "The largest errors:"};
  for (const Outcome* outcome : worst_first(outcomes)) {
    if (table.rows.size() == kListed) break;
    const NumberOutcome& number = outcome->number.value();
    table.rows.push_back({answer_text(number.truth, rmse), number_to(number.estimate.value, rmse),
                          data.samples[outcome->sample].name()});
  }
  return table;
}

std::string target_summary(const Features& data, const Evaluation& result) {
  const std::string samples = count_of(result.outcomes.size(), data.noun());
  const std::optional<Interval>& error = result.intervals.error;
  if (result.task == Task::MultiLabel) {
    const MultiLabelMetrics metrics = multi_label_metrics(result.outcomes);
    return fmt::format("Macro F1 {} %{} and mean average precision {} % on {}. All labels are right for {} % of them.",
                       percent(metrics.macro_f1, 2), interval_aside(result.task, complement(error)),
                       percent(metrics.mean_average_precision, 2), samples, percent(metrics.exact_match));
  }
  const RegressionMetrics metrics = regression_metrics(result.outcomes);
  return fmt::format(
      "RMSE {}{}, MAE {}{} and R² {} on {}. The 90 % intervals of the predictions hold {} % of the true values.",
      error_text(result.task, metrics.rmse), interval_aside(result.task, error), error_text(result.task, metrics.mae),
      interval_aside(result.task, result.intervals.mae), r2_text(metrics.r2), samples, percent(metrics.coverage));
}

}  // namespace svmtool
