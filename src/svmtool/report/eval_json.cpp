#include "svmtool/base/text.hpp"
#include "svmtool/evaluation/reliability.hpp"
#include "svmtool/report/eval_report.hpp"
#include "svmtool/report/json_values.hpp"

namespace svmtool {
namespace {

Json coverage_json(const Coverage& row) {
  return {{"min_confidence", or_null(row.rule.min_confidence)},
          {"max_novelty", or_null(row.rule.max_novelty)},
          {"coverage", row.coverage},
          {"error", row.error},
          {"unknown_rejected", or_null(row.unknown_rejected)}};
}

}  // namespace

std::string eval_json(const EvalReport& report) {
  const Evaluation& result = report.evaluation;
  Json unknown = Json::object();
  for (const auto& [name, count] : result.unknown_classes) unknown[as_utf8(name)] = count;
  Json thresholds = Json::array();
  for (const std::vector<Coverage>* rules : {&result.by_confidence, &result.by_novelty}) {
    for (const Coverage& row : *rules) thresholds.push_back(coverage_json(row));
  }
  const bool any_known =
      std::ranges::any_of(result.outcomes, [](const Outcome& outcome) { return outcome.label.has_value(); });
  const auto if_any_known = [&](double value) { return any_known ? Json(value) : Json(); };
  const Json document{
      {"classes", names_json(result.classes)},
      {"samples", result.outcomes.size()},
      {"skipped", skipped_json(report.data.skipped)},
      {"seen_in_training", result.seen_in_training},
      {"unknown_classes", unknown},
      {"error", if_any_known(error_of(result.confusion))},
      {"balanced_accuracy", if_any_known(balanced_accuracy(result.confusion))},
      {"expected_calibration_error", if_any_known(expected_calibration_error(reliability(result.outcomes)))},
      {"confusion", confusion_json(result.confusion)},
      {"per_class", per_class_json(result.confusion, result.classes)},
      {"thresholds", thresholds},
      {"abstention", result.abstention ? coverage_json(*result.abstention) : Json()}};
  return document.dump(1) + '\n';
}

}  // namespace svmtool
