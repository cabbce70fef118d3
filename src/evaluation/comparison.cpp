#include "evaluation/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <unsupported/Eigen/SpecialFunctions>
#include <vector>

#include "base/statistics.hpp"
#include "evaluation/metrics.hpp"
#include "svmtool/cross_validation.hpp"
#include "training/held_out.hpp"
#include "training/training_set.hpp"

namespace svmtool {
namespace {

struct FoldDifference {
  double mean = 0;
  double variance = 0;  ///< Of that mean, from the spread between units.
  std::size_t units = 0;
};

FoldDifference fold_difference(const FoldResult& a, const FoldResult& b, const LabelledData& data,
                               std::span<const double> weights) {
  struct Sums {
    double weight = 0;
    double difference = 0;
  };
  std::map<std::size_t, Sums> units;
  Sums total;
  for (std::size_t i = 0; i < a.outcomes.size(); ++i) {
    const std::size_t sample = a.outcomes[i].sample;
    const double difference = (a.outcomes[i].right() ? 0 : 1) - (b.outcomes[i].right() ? 0 : 1);
    for (Sums* sums : {&units[data.units[sample]], &total}) {
      sums->weight += weights[sample];
      sums->difference += weights[sample] * difference;
    }
  }
  FoldDifference fold{.mean = total.difference / total.weight, .units = units.size()};
  for (const auto& unit : units)
    fold.variance += std::pow((unit.second.difference - fold.mean * unit.second.weight) / total.weight, 2);
  fold.variance *= share(units.size(), units.size() - 1);
  return fold;
}

Comparison compare(std::size_t a, std::size_t b, const CvResult& result, const LabelledData& data) {
  const CvOptions& options = result.options;
  const std::vector<double> weights = sample_weights(data.labels.ids, data.class_count(), options.training.balanced);
  const auto runs = static_cast<double>(options.folds * options.repeats);
  std::vector<double> differences;
  double variance_within = 0;
  double units = 0;
  for (std::size_t f = 0; f < result.rows[a].folds.size(); ++f) {
    const FoldDifference fold = fold_difference(result.rows[a].folds[f], result.rows[b].folds[f], data, weights);
    differences.push_back(fold.mean);
    variance_within += fold.variance / runs;
    units += share(fold.units, options.repeats);
  }
  const MeanAndDeviation between = mean_and_deviation(differences);
  if (between.mean == 0) return {a, b, 0, 1};
  // One unit's worth of doubt remains even if every unit differs in the same way.
  const double variance = std::max({between.deviation * between.deviation, variance_within, 1 / (units * units)});
  const double t = between.mean / std::sqrt(variance * (1 / runs + share(1, options.folds - 1)));
  return {a, b, between.mean, two_sided_p_value(t, units - 1)};
}

}  // namespace

double two_sided_p_value(double t, double degrees) {
  return Eigen::numext::betainc(degrees / 2, 0.5, degrees / (degrees + t * t));
}

Verdict compare_rows(const CvResult& result, const LabelledData& data) {
  Verdict verdict;
  std::vector<Comparison> with_best;  // With the best row as a.
  for (std::size_t a = 0; a < result.rows.size(); ++a) {
    for (std::size_t b = a + 1; b < result.rows.size(); ++b) {
      const Comparison& pair = verdict.comparisons.emplace_back(compare(a, b, result, data));
      if (a == result.best) with_best.push_back(pair);
      if (b == result.best) with_best.push_back({b, a, -pair.difference, pair.p_value});
    }
  }
  std::ranges::stable_sort(with_best, {}, &Comparison::p_value);
  bool significant = true;
  for (std::size_t i = 0; i < with_best.size(); ++i) {
    significant = significant && with_best[i].p_value * static_cast<double>(with_best.size() - i) < kSignificance;
    (significant && with_best[i].difference < 0 ? verdict.beaten : verdict.level).push_back(with_best[i].b);
    if (significant && with_best[i].difference > 0) verdict.ahead.push_back(with_best[i].b);
  }
  std::ranges::sort(verdict.beaten);
  std::ranges::sort(verdict.level);
  return verdict;
}

}  // namespace svmtool
