#include "learning/model_test.hpp"

#include "base/indices.hpp"
#include "base/phrases.hpp"
#include "data/regions/regions.hpp"
#include "learning/intervals.hpp"

namespace svmtool {
namespace {

/// The samples to score, as positions in each model's list.
struct PairedRows {
  Indices own;
  Indices other;
  std::size_t seen = 0;  ///< How many samples a model was trained on.
};

PairedRows rows_to_score(const TestedModel& own, bool unseen_only, Observer& observer) {
  PairedRows rows{.own = all_indices(own.samples.size())};
  rows.seen = std::ranges::count(own.seen, true);
  if (unseen_only) std::erase_if(rows.own, [&](std::size_t row) { return own.seen[row]; });
  const std::string all = count_of(own.samples.size(), own.model.space().extractor ? noun_of(own.samples) : "sample");
  if (rows.own.empty()) {
    throw Error(fmt::format("the model was trained on all {}, or on their copies or groups", all),
                "give data that it has not seen", {Diagnosis::AllSeen});
  }
  if (rows.seen > 0 && !unseen_only) {
    observer.warning(
        {fmt::format("{} of the {} were seen in training, so the scores flatter the model", rows.seen, all),
         {Diagnosis::SomeSeen}});
  }
  return rows;
}

/// Pairs by name, given what each model has seen of its own list. Throws if no sample is left.
PairedRows pair_unseen(std::span<const Sample> samples, const std::vector<bool>& seen,
                       std::span<const Sample> other_samples, const std::vector<bool>& other_seen) {
  std::multimap<std::string, std::size_t> waiting;  // Those of one name stay in their order.
  for (std::size_t row = 0; row < other_samples.size(); ++row) waiting.emplace(other_samples[row].name(), row);
  PairedRows rows;
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const std::string name = samples[row].name();
    const auto partner = waiting.lower_bound(name);
    if (partner == waiting.end() || partner->first != name) continue;
    const Sample& same = other_samples[partner->second];
    if (same.target != samples[row].target) throw UsageError("the two models were given different data");
    if (seen[row] || other_seen[partner->second]) {
      ++rows.seen;
    } else {
      rows.own.push_back(row);
      rows.other.push_back(partner->second);
    }
    waiting.erase(partner);
  }
  if (!rows.own.empty()) return rows;
  if (rows.seen == 0) throw Error("there is no sample that both models can read");
  throw Error(
      fmt::format("one model or the other was trained on all {} samples, or on their copies or groups", rows.seen),
      "give data that neither has seen", {Diagnosis::AllSeen});
}

void list_changes(const Trial& own, const Trial& other, ModelComparison& comparison) {
  const Task& task = *own.task;
  const double least = task.unit.is_share ? 0 : (comparison.error + comparison.other_error) / 2;
  std::vector<double> gains(own.outcomes.size());
  for (std::size_t i = 0; i < gains.size(); ++i) gains[i] = task.miss(other.outcomes[i]) - task.miss(own.outcomes[i]);
  Indices order = all_indices(gains.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return std::abs(gains[i]); });
  for (const std::size_t i : order) {
    if (std::abs(gains[i]) > least)
      (gains[i] > 0 ? comparison.fixed : comparison.broken).push_back(own.outcomes[i].sample);
  }
}

/// The outcomes of `test` and `other` are about the same `samples`, in one order.
ModelComparison compare_models(const ModelTest& test, Trial other, std::span<const Sample> samples) {
  const Task& task = *test.task;
  Trial own = static_cast<const Trial&>(test);
  for (std::size_t i = 0; i < own.outcomes.size(); ++i) other.outcomes[i].sample = own.outcomes[i].sample;
  task.align(own, other, samples);
  const GroupedMean difference = grouped_mean(paired_differences(task, own.outcomes, other.outcomes, test.units));
  const PairedTest paired = paired_test(difference);
  ModelComparison comparison{.samples = own.outcomes.size(),
                             .groups = difference.units,
                             .left_out = samples.size() - test.outcomes.size(),
                             .error = task.error(own.outcomes),
                             .other_error = task.error(other.outcomes),
                             .difference = difference.mean,
                             .interval = paired.interval,
                             .p_value = paired.p_value};
  list_changes(own, other, comparison);
  return comparison;
}

}  // namespace

void require_comparable(const Model& model, const Model& other) {
  if (&model.task() == &other.task()) return;
  throw UsageError(fmt::format("{} cannot be compared with {}", model.task().model_noun, other.task().model_noun));
}

ModelTest test_model(const TestedModel& own, const TestedModel* other, Indices units, const EvaluationOptions& options,
                     Observer& observer) {
  const Model::Contents& model = own.model.contents();
  const PairedRows rows = other == nullptr ? rows_to_score(own, options.unseen_only, observer)
                                           : pair_unseen(own.samples, own.seen, other->samples, other->seen);
  const std::optional<ClassId> positive =
      options.positive ? positive_class(own.model.classes(), *options.positive) : own.model.positive();
  ModelTest test{{model.head->task, model.head->classes, own.outcomes(rows.own), positive, model.record.balanced},
                 own.model,
                 std::move(units),
                 options.abstention,
                 rows.seen};
  if (other == nullptr) return test;
  Trial rival{test.task, other->model.classes(), other->outcomes(rows.other)};
  for (const Outcome& outcome : rival.outcomes) test.other_answers.push_back(answer_of(outcome, rival.classes));
  test.comparison = compare_models(test, std::move(rival), own.samples);
  return test;
}

Evaluation evaluation_of(ModelTest test) {
  Evaluation result{
      test.outcomes.size(),     test.seen,      test.task->error(test.outcomes), test.task->error_interval(test),
      test.task->metrics(test), test.comparison};
  result.metrics.figures.insert(test.other_figures.begin(), test.other_figures.end());
  result.test = std::make_shared<const ModelTest>(std::move(test));
  return result;
}

}  // namespace svmtool
