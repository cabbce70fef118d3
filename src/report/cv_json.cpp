#include "report/cv.hpp"
#include "report/parts.hpp"

namespace svmtool {
namespace {

/// What decides the result. The thread count does not, so it is not here.
OrderedJson options_json(const CvReport& report) {
  const TrainingOptions& training = report.result.options.training;
  OrderedJson options{{"features", OrderedJson::array()},
                      {"kernel", OrderedJson::array()},
                      {"folds", report.result.options.folds},
                      {"repeats", report.result.options.repeats},
                      {"split", report.folds.grouping.split == Split::Ordered ? "ordered" : "shuffled"},
                      {"groups", report.folds.grouping.groups},
                      {"solver", training.solver == Solver::Libsvm ? "libsvm" : "fast"},
                      {"class_weight", training.balanced ? "balanced" : "none"},
                      {"C", ascending_costs(training.grid)}};
  for (const CvRow& row : report.result.rows) {
    if (row.kernel == report.result.rows.front().kernel) options["features"].push_back(as_utf8(row.features));
    if (row.features == report.result.rows.front().features) options["kernel"].push_back(row.kernel);
  }
  for (const auto& [parameter, values] : training.grid.given) options[std::string(info(parameter).name)] = values;
  report.task.add_options_json(training, options);
  if (training.standardize) options["standardize"] = *training.standardize;
  if (is_mixed(report.data.space)) options["mix"] = training.mixes;
  if (training.tuning.epochs) options["epochs"] = *training.tuning.epochs;
  if (training.tuning.flips) options["flips"] = flips_name(*training.tuning.flips);
  if (training.positive) options["positive"] = as_utf8(*training.positive);
  if (training.miss_rate) options["miss_rate"] = *training.miss_rate;
  add_extractor_json(report.data.space, options);
  return options;
}

OrderedJson spread_json(const MeanAndDeviation& value) { return {{"mean", value.mean}, {"std", value.deviation}}; }

const char* scaling_name(ColumnScaling scaling) {
  if (scaling == ColumnScaling::Usual) return "usual";
  return scaling == ColumnScaling::ByRelevance ? "relevance" : "standardized";
}

OrderedJson fold_json(const FoldResult& fold, std::size_t number, std::size_t folds) {
  OrderedJson search = OrderedJson::array();
  for (const GridPoint& point : fold.search.points) {
    search.push_back({{"parameters", parameters_json(point)},
                      {"validation_error", point.validation_error},
                      {"margin_loss", point.margin_loss},
                      {"converged", point.converged}});
  }
  const GridPoint& chosen = fold.search.chosen();
  OrderedJson entry{{"repeat", number / folds},
                    {"fold", number % folds},
                    {"features", as_utf8(fold.features)},
                    {"parameters", parameters_json(chosen)},
                    {"scaling", scaling_name(chosen.scaling)},
                    {"validation_error", chosen.validation_error},
                    {"test_error", fold.test_error},
                    {"converged", fold.converged},
                    {"search_samples", fold.search.samples},
                    {"search", std::move(search)}};
  if (fold.tuning) entry["tuning"] = tuning_json(*fold.tuning);
  return entry;
}

/// By repeat, then in the order of the data.
OrderedJson predictions_json(const CvTrial& row, const CvReport& report) {
  const std::size_t count = report.data.samples.size();
  const std::size_t folds = report.result.options.folds;
  OrderedJson predictions(count * report.result.options.repeats, nullptr);
  for (std::size_t f = 0; f < row.folds.size(); ++f) {
    for (const Outcome& outcome : row.fold(f)) {
      OrderedJson& entry = predictions[f / folds * count + outcome.sample] = outcome_json(outcome, report.data, row);
      entry["repeat"] = f / folds;
      entry["fold"] = f % folds;
    }
  }
  auto& entries = predictions.get_ref<OrderedJson::array_t&>();
  std::erase_if(entries, [](const OrderedJson& entry) { return entry.is_null(); });  // Those that were left out.
  return predictions;
}

OrderedJson row_json(const CvRow& row, const CvTrial& trial, const CvReport& report) {
  OrderedJson entry{{"features", as_utf8(row.features)},
                    {"kernel", row.kernel},
                    {"validation_error", spread_json(row.validation_error)},
                    {"test_error", spread_json(row.test_error)}};
  report.task.add_folds_json(trial, entry);
  for (const CurvePoint& point : row.curve)
    entry["curve"].push_back({{"samples", point.samples}, {"error", point.error}});
  for (std::size_t f = 0; f < trial.folds.size(); ++f)
    entry["folds"].push_back(fold_json(trial.folds[f], f, report.result.options.folds));
  entry["predictions"] = predictions_json(trial, report);
  return entry;
}

}  // namespace

std::string cv_json(const CvReport& report) {
  OrderedJson comparisons = OrderedJson::array();
  for (const Verdict::Comparison& pair : report.result.verdict.comparisons) {
    comparisons.push_back({{"a", pair.a}, {"b", pair.b}, {"difference", pair.difference}, {"p_value", pair.p_value}});
  }
  OrderedJson results = OrderedJson::array();
  for (const CvRow& row : report.result.rows)
    results.push_back(row_json(row, report.folds.rows[results.size()], report));
  const Grouping& grouping = report.folds.grouping;
  const OrderedJson document{
      {"run",
       {{"version", release()},
        {"options", options_json(report)},
        {"seed", report.result.options.training.seed},
        {"data_hash", report.data_hash_text()},
        {"trained_by", report.folds.by_blocks ? "blocks" : "libsvm"}}},
      {"verdict",
       {{"best", report.result.best},
        {"winner", report.result.verdict.has_winner() ? OrderedJson(report.result.best) : OrderedJson()},
        {"beats", report.result.verdict.beaten},
        {"text", as_utf8(verdict_text(report))}}},
      {"comparisons", std::move(comparisons)},
      {"classes", names_json(report.result.classes)},
      {"samples", report.data.samples.size() - grouping.contradicted},
      {"groups", grouping.groups},
      {"related",
       {{"stated", grouping.stated},
        {"copies", grouping.copies},
        {"named", grouping.named},
        {"in_runs", grouping.in_runs}}},
      {"skipped", skipped_json(report.data.skipped)},
      {"results", std::move(results)}};
  return json_text(document, 1);
}

}  // namespace svmtool
