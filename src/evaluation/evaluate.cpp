#include <iterator>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/targets.hpp"
#include "features/conform.hpp"
#include "learning/insight.hpp"
#include "learning/model_test.hpp"

// The test of a model that answers feature vectors.
namespace svmtool {
namespace {

void require_fit(const Model& model, const Features& data, const EvaluationOptions& options, Observer& observer) {
  const Task& task = *kernel_head(model).task;
  require_targets(data.samples, task.targets);
  task.require_use_of("positive", options.positive.has_value());
  task.require_use_of("min_confidence", options.abstention.min_confidence.has_value());
  task.require_use_of("max_novelty", options.abstention.max_novelty.has_value());
  const std::string& learned = model.target_column();
  if (learned.empty() || data.target_column.empty() || lower_case(learned) == lower_case(data.target_column)) return;
  observer.warning({fmt::format("the model learned the column {}, but is scored on {}", in_quotes(learned),
                                in_quotes(data.target_column))});
}

/// `data` are in the model's space, and must outlive the result.
TestedModel tested_model(const Model& model, const Features& data, Observer& observer) {
  if (model.space().extractor && !data.space.extractor)
    observer.warning({"training images cannot be recognised in a table; give the images, or a .features file"});
  const auto outcomes_of = [&model, &data, &observer](const Indices& rows) {
    Progress progress(observer, "classifying", rows.size());
    const Subspace whole = whole_space(model.space());
    std::vector<Outcome> outcomes = kernel_head(model).outcomes(data, rows, whole, &progress);
    add_slopes(kernel_head(model), data, whole, model.contents().extractor, outcomes);
    return outcomes;
  };
  return {model, data.samples, find_seen(model.contents().record.seen, data.samples, equal_rows_are_copies(data)),
          outcomes_of};
}

Evaluation evaluate_beside(const Model& model, const Features& data, const TestedModel* other,
                           const EvaluationOptions& options, Observer& observer) {
  require_fit(model, data, options, observer);
  const InSpace conformed(data, model.space(), observer);
  ModelTest test =
      test_model(tested_model(model, conformed.get(), observer), other, find_related(data).units, options, observer);
  test.task->warn(data, test, observer);
  return evaluation_of(std::move(test));
}

}  // namespace

FeatureBudget evaluation_budget(const Model& model, FeatureBudget memory) {
  memory.work = [classes = model.classes().size(), &task = task_of(model)](const DataSize& size) {
    // The features as read, and with their columns matched to the model's.
    return 2 * size.bytes + report_bytes(size.samples, classes) + task.outcome_bytes_per_class * size.samples * classes;
  };
  return memory;
}

Evaluation evaluate(const Model& model, const Features& data, const EvaluationOptions& options, Observer& observer) {
  return evaluate_beside(model, data, nullptr, options, observer);
}

Evaluation evaluate_against(const Model& model, const Features& data, const Model& other, const Features& other_data,
                            const EvaluationOptions& options, Observer& observer) {
  require_comparable(model, other);
  require_fit(other, other_data, {}, observer);
  std::vector<std::string> unshared;
  std::ranges::set_symmetric_difference(model.classes(), other.classes(), std::back_inserter(unshared));
  if (!unshared.empty())
    observer.warning({"only one model knows each of these, which counts against the other: " + list_some(unshared)});
  const InSpace conformed(other_data, other.space(), observer);
  const TestedModel rival = tested_model(other, conformed.get(), observer);
  return evaluate_beside(model, data, &rival, options, observer);
}

}  // namespace svmtool
