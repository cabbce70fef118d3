#include "evaluation/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unsupported/Eigen/SpecialFunctions>
#include <vector>

#include "base/statistics.hpp"
#include "evaluation/losses.hpp"
#include "evaluation/metrics.hpp"

namespace svmtool {
namespace {

/// How many standard errors an interval reaches to each side.
double reach_of(const GroupedMean& found) {
  double t = 8;  // One degree of freedom needs 12.7.
  for (int halvings = 0; halvings < 32; ++halvings)
    t += std::ldexp(two_sided_p_value(t, found.degrees()) > kSignificance ? 4 : -4, -halvings);
  return t;
}

/// Wilson's interval for a share, at the number of independent samples that would give the same variance. Where
/// nothing varies, as when all answers are right, each unit counts once. A sample holds `answers` at the most.
std::optional<Interval> share_interval(double value, std::span<const Observation> observations, std::size_t answers = 1,
                                       double least_variance = 0) {
  GroupedMean found = grouped_mean(observations);
  found.variance = std::max(found.variance, least_variance);
  if (found.units < 2) return std::nullopt;
  double weights = 0;
  double squares = 0;
  for (const Observation& observation : observations) {
    weights += observation.weight;
    squares += observation.weight * observation.weight;
  }
  const double spread = value * (1 - value);
  const double size =
      spread > 0 && found.variance > 0
          ? std::min(spread / found.variance, static_cast<double>(answers) * weights * weights / squares)
          : found.effective_units;
  return wilson_interval(value, size, reach_of(found));
}

/// For the size of an error, which is positive and skewed: symmetric in its logarithm.
std::optional<Interval> size_interval(double value, std::span<const Observation> observations) {
  const GroupedMean found = grouped_mean(observations);
  if (found.units < 2) return std::nullopt;
  const double factor = value > 0 ? std::exp(reach_of(found) * std::sqrt(found.variance) / value) : 1;
  return Interval{value / factor, value * factor};
}

/// A rare label whose few samples are all right, or all missed, shows no spread, and yet is uncertain. F1 is 2J / (1 +
/// J) for the share J of right ones among those that have or get the label. That gets two more of each here.
double smoothed_f1_variance(const NamingCounts& counts) {
  double sum = 0;
  double labels = 0;
  for (std::size_t label = 0; label < counts.sizes.size(); ++label) {
    if (counts.sizes[label] == 0) continue;
    const std::size_t trials = counts.sizes[label] + counts.named[label] - counts.right[label];
    const double j = share(counts.right[label] + 2, trials + 4);
    sum += 4 * j * (1 - j) / std::pow(1 + j, 4) / static_cast<double>(trials);
    ++labels;
  }
  return sum / std::max(1.0, labels * labels);
}

ErrorIntervals class_intervals(const Evaluation& result, std::span<const std::size_t> units) {
  std::vector<Observation> all;
  std::vector<std::vector<Observation>> by_class(result.classes.size());
  for (const Outcome& outcome : result.outcomes) {
    if (!outcome.label) continue;
    all.push_back({units[outcome.sample], miss_of(outcome)});
    by_class[*outcome.label].push_back(all.back());
  }
  ErrorIntervals intervals{share_interval(error_of(result.confusion), all)};
  std::vector<Observation> balanced;
  for (const std::vector<Observation>& members : by_class) {
    const double error = share(std::ranges::count(members, 1, &Observation::value), members.size());
    intervals.by_class.push_back(share_interval(error, members));
    for (const Observation& member : members)
      balanced.push_back({member.unit, member.value - error, share(1, members.size())});
  }
  intervals.balanced_error = share_interval(1 - balanced_accuracy(result.confusion), balanced);
  return intervals;
}

}  // namespace

Interval wilson_interval(double value, double size, double reach) {
  const double pull = reach * reach / size;
  const double half = std::sqrt(pull * (value * (1 - value) + pull / 4));
  return {std::clamp((value + pull / 2 - half) / (1 + pull), 0.0, value),
          std::clamp((value + pull / 2 + half) / (1 + pull), value, 1.0)};
}

double two_sided_p_value(double t, double degrees) {
  return Eigen::numext::betainc(degrees / 2, 0.5, degrees / (degrees + t * t));
}

GroupedMean grouped_mean(std::span<const Observation> observations) {
  struct Sums {
    double weight = 0;
    double value = 0;
  };
  if (observations.empty()) return {};
  std::map<std::size_t, Sums> units;
  Sums total;
  for (const Observation& observation : observations) {
    for (Sums* sums : {&units[observation.unit], &total}) {
      sums->weight += observation.weight;
      sums->value += observation.weight * observation.value;
    }
  }
  GroupedMean found{.mean = total.value / total.weight, .units = units.size()};
  double squared_shares = 0;
  for (const auto& [unit, sums] : units) {
    // The jackknife: how far the mean moves without this unit.
    if (units.size() > 1)
      found.variance += std::pow((sums.value - found.mean * sums.weight) / (total.weight - sums.weight), 2);
    squared_shares += std::pow(sums.weight / total.weight, 2);
    const double step = std::abs(sums.value) / total.weight;
    if (step > 0 && (found.least_step == 0 || step < found.least_step)) found.least_step = step;
  }
  found.variance *= share(units.size() - 1, units.size());
  found.effective_units = 1 / squared_shares;
  return found;
}

std::vector<Observation> paired_differences(std::span<const Outcome> a, std::span<const Outcome> b,
                                            std::span<const std::size_t> units) {
  const std::vector<double> of_a = losses(a, b);
  const std::vector<double> of_b = losses(b, a);
  std::vector<Observation> differences(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) differences[i] = {units[a[i].sample], of_a[i] - of_b[i]};
  return differences;
}

PairedTest paired_test(const GroupedMean& difference) {
  if (difference.units < 2) return {};
  // One unit's worth of doubt remains even if every unit differs in the same way.
  const double error = std::max(std::sqrt(difference.variance), difference.least_step);
  const double half = reach_of(difference) * error + difference.least_step;
  const double beyond = std::abs(difference.mean) - difference.least_step;
  return {Interval{difference.mean - half, difference.mean + half},
          beyond > 0 ? two_sided_p_value(beyond / error, difference.degrees()) : 1};
}

ErrorIntervals error_intervals(const Evaluation& result, std::span<const std::size_t> units) {
  if (result.task == Task::Classes) return class_intervals(result, units);
  const std::vector<Outcome>& outcomes = result.outcomes;
  const std::vector<double> parts = losses(outcomes, outcomes);
  std::vector<Observation> errors;
  std::vector<Observation> misses;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    errors.push_back({units[outcomes[i].sample], parts[i]});
    misses.push_back({units[outcomes[i].sample], miss_of(outcomes[i])});
  }
  if (result.task == Task::MultiLabel)
    return {share_interval(task_error(outcomes), errors, outcomes.front().labels.value().probabilities.size(),
                           smoothed_f1_variance(count_labels(outcomes)))};
  const RegressionMetrics metrics = regression_metrics(outcomes);
  return {.error = size_interval(metrics.rmse, errors), .mae = size_interval(metrics.mae, misses)};
}

}  // namespace svmtool
