#include "evaluation/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/phrases.hpp"
#include "base/progress.hpp"
#include "base/statistics.hpp"
#include "data/labels.hpp"
#include "evaluation/metrics.hpp"
#include "evaluation/roc.hpp"
#include "features/conform.hpp"
#include "model/classifier.hpp"
#include "model/model.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {
namespace {

Coverage apply_rule(const Abstention& rule, std::span<const Outcome> outcomes) {
  std::size_t known = 0;
  std::size_t known_answered = 0;
  std::size_t answered = 0;
  std::size_t wrong = 0;
  for (const Outcome& outcome : outcomes) {
    known += outcome.label ? 1 : 0;
    if (!rule.reason(outcome.confidence, outcome.novelty).empty()) continue;
    ++answered;
    known_answered += outcome.label ? 1 : 0;
    wrong += outcome.right() ? 0 : 1;
  }
  Coverage result{rule, share(known_answered, known), share(wrong, answered)};
  const std::size_t unknown = outcomes.size() - known;
  if (unknown > 0) result.unknown_rejected = share(unknown - (answered - known_answered), unknown);
  return result;
}

/// Novelty has no fixed range, so its thresholds are those that keep given shares of the known samples.
std::vector<double> novelty_thresholds(std::span<const Outcome> outcomes) {
  std::vector<double> values;
  const bool any_known =
      std::ranges::any_of(outcomes, [](const Outcome& outcome) { return outcome.label.has_value(); });
  for (const Outcome& outcome : outcomes) {
    if (outcome.novelty && (outcome.label || !any_known)) values.push_back(*outcome.novelty);
  }
  std::ranges::sort(values);
  std::vector<double> thresholds;
  for (const std::size_t percent : {100, 99, 95, 90, 80, 50}) {
    if (values.empty()) break;
    const double threshold = std::ceil(100 * values[(values.size() * percent + 99) / 100 - 1]) / 100;
    if (thresholds.empty() || threshold < thresholds.back()) thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

Indices rows_to_score(const Model& model, std::span<const Sample> samples, bool are_images, bool unseen_only,
                      Evaluation& result, Observer& observer) {
  Indices rows;
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const bool seen = std::ranges::binary_search(model.record().content, samples[row].content);
    result.seen_in_training += seen ? 1 : 0;
    if (!seen || !unseen_only) rows.push_back(row);
  }
  const std::string all = count_of(samples.size(), are_images ? "image" : "sample");
  if (rows.empty())
    throw Error(fmt::format("the model was trained on all {}", all), "give data that it has not seen",
                {Diagnosis::AllSeen});
  if (model.space().extractor && !are_images) {
    observer.warning({"training images cannot be recognised in a table; give the images, or a .features file"});
  }
  if (result.seen_in_training > 0 && !unseen_only) {
    observer.warning({fmt::format("{} of the {} {}, so the scores flatter the model", result.seen_in_training, all,
                                  are_images ? "were seen in training" : "equal a row seen in training"),
                      {Diagnosis::SomeSeen}});
  }
  return rows;
}

FeatureBudget evaluation_budget(const Model& model, FeatureBudget memory) {
  memory.work = [classes = model.classes().size()](const DataSize& size) {
    // The features as read, and with their columns matched to the model's.
    return 2 * size.bytes + report_bytes(size.samples, classes);
  };
  return memory;
}

Evaluation evaluate(const Model& model, const Features& data, const EvaluationOptions& options, Observer& observer) {
  require_classes(data.samples);
  const ClassId positive = options.positive
                               ? positive_class(model.classes(), *options.positive)
                               : classifier_of(model).alarm.value_or(Alarm{usual_positive(model.classes())}).positive;
  const InSpace conformed(data, model.space(), observer);
  Evaluation result{.classes = model.classes(), .confusion = {model.classes().size(), model.classes().size()}};
  result.model = model;
  const Indices rows = rows_to_score(model, data.samples, conformed.get().space.extractor.has_value(),
                                     options.unseen_only, result, observer);

  Progress progress(observer, "classifying", rows.size());
  for_batches(rows, model.classes().size(), [&](std::span<const std::size_t> batch) {
    for (const Prediction& prediction : predict_rows(model, conformed.get().vectors, batch)) {
      const std::size_t row = rows[result.outcomes.size()];
      const std::optional<ClassId> label = match_class(model.classes(), data.samples[row].label());
      result.outcomes.push_back(outcome_of(data.samples, row, label, prediction));
      ++(label ? result.confusion(*label, prediction.best) : result.unknown_classes[data.samples[row].label()]);
    }
    progress.advance(batch.size());
  });
  warn_of_idle_model(count_namings(result.confusion), result.classes, model.record().balanced, observer);

  if (!result.unknown_classes.empty()) {
    std::vector<std::string> names;
    for (const auto& entry : result.unknown_classes) names.push_back(entry.first);
    observer.warning(
        {fmt::format("unknown to the model, and so counted as \"should be rejected\": {}", list_some(names))});
  }
  for (const double threshold : {0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}) {
    if (model.gives_confidence())
      result.by_confidence.push_back(apply_rule({.min_confidence = threshold}, result.outcomes));
  }
  for (const double threshold : novelty_thresholds(result.outcomes)) {
    result.by_novelty.push_back(apply_rule({.max_novelty = threshold}, result.outcomes));
  }
  if (options.abstention.active()) result.abstention = apply_rule(options.abstention, result.outcomes);
  if (result.classes.size() == 2) result.detection = detection_of(result.outcomes, positive);
  return result;
}

}  // namespace svmtool
