#include "model/classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "base/phrases.hpp"
#include "base/statistics.hpp"
#include "base/tokens.hpp"
#include "data/labels.hpp"
#include "data/readers/naming.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "kernel/gram.hpp"
#include "kernel/measure.hpp"
#include "solvers/machine.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {
namespace {

Prediction estimate(double value, double margin) {
  return {.estimate = Estimate{value, {value - margin, value + margin}}};
}

Prediction choose_labels(std::vector<double> scores, std::span<const LabelRule> rules) {
  Prediction prediction{.scores = std::move(scores)};
  std::vector<ClassId>& labels = prediction.labels.emplace();
  for (ClassId label = 0; label < rules.size(); ++label) {
    prediction.probabilities.push_back(rules[label].probability(prediction.scores[label]));
    if (prediction.probabilities.back() >= rules[label].threshold) labels.push_back(label);
  }
  prediction.best = static_cast<ClassId>(argmax(prediction.probabilities));
  return prediction;
}

}  // namespace

std::optional<ClassId> match_class(std::span<const std::string> classes, const std::string& name) {
  const std::optional<ClassId> exact = find_class(classes, name);
  if (exact || !parse_number(name)) return exact;
  const auto same = std::ranges::find(classes, numeric_class_name(name), numeric_class_name);
  return same == classes.end() ? std::nullopt : std::optional(static_cast<ClassId>(same - classes.begin()));
}

ClassId usual_positive(std::span<const std::string> classes) { return suggests_good(classes[1]) ? 0 : 1; }

ClassId positive_class(std::span<const std::string> classes, const std::string& name) {
  if (classes.size() != 2)
    throw UsageError(fmt::format("`positive` needs two classes, not {}: {}", classes.size(), list_some(classes)));
  if (const std::optional<ClassId> found = match_class(classes, name)) return *found;
  throw UsageError(fmt::format("`positive` is {}, but the classes are {}", in_quotes(name), list_some(classes)));
}

ClassId ClassifierHead::choose(std::span<const double> scores) const {
  if (!alarm) return static_cast<ClassId>(argmax(scores));
  return scores[alarm->positive] > alarm->threshold ? alarm->positive : 1 - alarm->positive;
}

PackedClassifier::PackedClassifier(ClassifierHead head)
    : head_(std::move(head)),
      support_vectors_(head_.support_vectors),
      references_(head_.references.samples),
      reference_starts_{0} {
  for (const std::size_t size : head_.references.sizes) reference_starts_.push_back(reference_starts_.back() + size);
}

std::vector<Prediction> PackedClassifier::predict(VectorsView features, std::span<const std::size_t> rows,
                                                  const Subspace& part) const {
  constexpr std::size_t kBatch = 32;
  std::vector<Prediction> predictions(rows.size());
  parallel_chunks(rows.size(), kBatch, [&](std::size_t first, std::size_t count) {
    const Vectors batch = head_.weighting.apply(features, rows.subspan(first, count), part);
    Matrix<float> values(count, support_vectors_.count());
    measure_rows(head_.kernel.type->measure, batch, support_vectors_, 0, values.cols(), values.view());
    head_.kernel.map(values.values());
    for (std::size_t i = 0; i < count; ++i)
      predictions[first + i] = decide(VectorsView(batch).row_range(i, 1), values.row(i));
  });
  return predictions;
}

Prediction PackedClassifier::decide(VectorsView sample, std::span<const float> kernel_values) const {
  if (head_.kernel.type->needs_non_negative() && has_negative_value(sample)) {
    return {.failure = Error(
                fmt::format("a feature is negative, which the {} kernel does not allow", head_.kernel.type->name))};
  }
  Prediction prediction{.scores = std::vector<double>(std::max(head_.classes.size(), head_.machines.size()))};
  for (std::size_t m = 0; m < head_.machines.size(); ++m) {
    prediction.scores[m] = head_.machines[m].decision(kernel_values);
    if (!(std::abs(prediction.scores[m]) < 1e200))
      return {.failure = Error("the features are too large for the model's kernel")};
  }
  if (head_.regression) return estimate(prediction.scores[0], head_.regression->margin);
  if (!head_.label_rules.empty()) return choose_labels(std::move(prediction.scores), head_.label_rules);
  complete_scores(prediction.scores);
  prediction.best = head_.choose(prediction.scores);
  if (head_.calibration) prediction.probabilities = head_.calibration->probabilities(prediction.scores);
  if (references_.count() > 0) prediction.novelty = novelty(sample, prediction.best);
  return prediction;
}

double PackedClassifier::novelty(VectorsView sample, ClassId predicted) const {
  const std::size_t first = reference_starts_[predicted];
  Matrix<float> squares(1, reference_starts_[predicted + 1]);
  measure_rows(Measure::SquaredDistance, sample, references_, first - first % PackedRows::kPanel, squares.cols(),
               squares.view());
  const float nearest = std::ranges::min(squares.values().subspan(first));
  return std::sqrt(static_cast<double>(nearest)) / head_.references.spacings[predicted];
}

}  // namespace svmtool
