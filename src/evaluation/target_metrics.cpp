#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/statistics.hpp"
#include "evaluation/metrics.hpp"
#include "evaluation/roc.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"

// The metrics of numbers, and of sets of labels.
namespace svmtool {
namespace {

double average_precision(std::span<const Outcome> outcomes, ClassId label) {
  std::vector<Tally> tallies;
  for (const Outcome& outcome : outcomes) {
    const double has = std::ranges::binary_search(outcome.labels->truth, label) ? 1 : 0;
    tallies.push_back({outcome.labels->probabilities[label], has, 1 - has});
  }
  const double without_curve = tallies.front().positives;  // All have the label, or none.
  const std::optional<Roc> roc = roc_curve(std::move(tallies));
  return roc ? roc->average_precision : without_curve;
}

}  // namespace

RegressionMetrics regression_metrics(std::span<const Outcome> outcomes) {
  if (outcomes.empty() || !std::ranges::all_of(outcomes, [](const Outcome& one) { return one.number.has_value(); }))
    throw UsageError("the outcomes are not those of a regression");
  const auto count = static_cast<double>(outcomes.size());
  const double origin = outcomes.front().number->truth;  // From it, equal values have a variance of exactly 0.
  double mean = 0;
  for (const Outcome& outcome : outcomes) mean += (outcome.number->truth - origin) / count;
  double variation = 0;
  double squares = 0;
  double sizes = 0;
  std::size_t covered = 0;
  for (const Outcome& outcome : outcomes) {
    const NumberOutcome& number = *outcome.number;
    variation += std::pow(number.truth - origin - mean, 2);
    squares += std::pow(number.residual(), 2);
    sizes += std::abs(number.residual());
    covered += number.estimate.interval.holds(number.truth) ? 1 : 0;
  }
  return {std::sqrt(squares / count), sizes / count, variation > 0 ? 1 - squares / variation : std::nan(""),
          share(covered, outcomes.size())};
}

NamingCounts count_labels(std::span<const Outcome> outcomes) {
  const Indices zeros(outcomes.empty() || !outcomes.front().labels ? 0 : outcomes.front().labels->probabilities.size());
  const auto fits = [&](const Outcome& one) { return one.labels && one.labels->probabilities.size() == zeros.size(); };
  if (zeros.empty() || !std::ranges::all_of(outcomes, fits))
    throw UsageError("the outcomes are not those of a multi-label model");
  NamingCounts counts{zeros, zeros, zeros};
  for (const Outcome& outcome : outcomes) {
    for (const ClassId label : outcome.labels->truth) ++counts.sizes.at(label);
    for (const ClassId label : outcome.labels->predicted) {
      ++counts.named.at(label);
      counts.right[label] += std::ranges::binary_search(outcome.labels->truth, label) ? 1 : 0;
    }
  }
  return counts;
}

ClassMetrics class_metrics(const NamingCounts& counts, std::size_t label) {
  const std::size_t right = counts.right[label];
  const std::size_t support = counts.sizes[label];
  return {share(right, counts.named[label]), share(right, support), share(2 * right, counts.named[label] + support),
          support};
}

double macro_f1(const NamingCounts& counts) {
  double sum = 0;
  for (std::size_t label = 0; label < counts.sizes.size(); ++label) sum += class_metrics(counts, label).f1;
  return sum * share(1, counts.sizes.size() - std::ranges::count(counts.sizes, 0));
}

MultiLabelMetrics multi_label_metrics(std::span<const Outcome> outcomes) {
  const NamingCounts counts = count_labels(outcomes);
  const auto is_exact = [](const Outcome& outcome) { return outcome.labels->truth == outcome.labels->predicted; };
  MultiLabelMetrics metrics{.macro_f1 = macro_f1(counts),
                            .exact_match = share(std::ranges::count_if(outcomes, is_exact), outcomes.size())};
  for (ClassId label = 0; label < counts.sizes.size(); ++label) {
    metrics.labels.push_back({class_metrics(counts, label), average_precision(outcomes, label)});
    metrics.mean_average_precision += metrics.labels.back().average_precision;
  }
  metrics.mean_average_precision *= share(1, counts.sizes.size() - std::ranges::count(counts.sizes, 0));
  return metrics;
}

}  // namespace svmtool
