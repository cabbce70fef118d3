#include "evaluation/losses.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/statistics.hpp"
#include "evaluation/metrics.hpp"

namespace svmtool {
namespace {

/// sqrt(a) - sqrt(b) = (a - b) / (sqrt(a) + sqrt(b))
std::vector<double> squared_losses(std::span<const Outcome> own, std::span<const Outcome> other) {
  const double both = task_error(own) + task_error(other);
  std::vector<double> parts(own.size());
  for (std::size_t i = 0; i < own.size() && both > 0; ++i) parts[i] = std::pow(miss_of(own[i]), 2) / both;
  return parts;
}

/// A label's F1 is N / D, with N = 2 right and D = given + support. Between two models it changes by
/// (change of N - F1 x change of D) / D, where F1 and D are the means of the two.
std::vector<double> label_losses(std::span<const Outcome> own, std::span<const Outcome> other) {
  const NamingCounts a = count_labels(own);
  const NamingCounts b = count_labels(other);
  const double scale = share(own.size(), a.sizes.size() - std::ranges::count(a.sizes, 0));
  std::vector<double> per_right(a.sizes.size());
  std::vector<double> per_mention(a.sizes.size());
  for (std::size_t label = 0; label < a.sizes.size(); ++label) {
    if (a.sizes[label] == 0) continue;
    const double below = static_cast<double>(a.named[label] + b.named[label] + 2 * a.sizes[label]) / 2;
    per_right[label] = 2 * scale / below;
    per_mention[label] = (class_metrics(a, label).f1 + class_metrics(b, label).f1) / 2 * scale / below;
  }
  std::vector<double> parts(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    const LabelsOutcome& labels = own[i].labels.value();
    for (const ClassId label : labels.truth) parts[i] += per_mention[label];
    for (const ClassId label : labels.predicted)
      parts[i] += per_mention[label] - (std::ranges::binary_search(labels.truth, label) ? per_right[label] : 0);
  }
  return parts;
}

}  // namespace

double task_error(std::span<const Outcome> outcomes) {
  if (outcomes.front().number) return regression_metrics(outcomes).rmse;
  if (outcomes.front().labels) return 1 - macro_f1(count_labels(outcomes));
  return share(std::ranges::count(outcomes, false, &Outcome::right), outcomes.size());
}

std::vector<double> losses(std::span<const Outcome> own, std::span<const Outcome> other) {
  if (own.front().number) return squared_losses(own, other);
  if (own.front().labels) return label_losses(own, other);
  std::vector<double> parts(own.size());
  std::ranges::transform(own, parts.begin(), miss_of);
  return parts;
}

std::vector<ClassId> wrong_labels(const LabelsOutcome& outcome) {
  std::vector<ClassId> wrong;
  std::ranges::set_symmetric_difference(outcome.truth, outcome.predicted, std::back_inserter(wrong));
  return wrong;
}

double miss_of(const Outcome& outcome) {
  if (outcome.number) return std::abs(outcome.number->residual());
  if (outcome.labels) return static_cast<double>(wrong_labels(*outcome.labels).size());
  return outcome.right() ? 0 : 1;
}

}  // namespace svmtool
