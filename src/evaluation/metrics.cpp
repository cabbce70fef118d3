#include "evaluation/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "base/statistics.hpp"
#include "data/targets.hpp"
#include "model/classifier.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/names.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {
namespace {

std::size_t sum(std::span<const std::size_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace

ClassMetrics class_metrics(const Confusion& confusion, std::size_t label) {
  if (label >= confusion.rows()) throw UsageError(fmt::format("there is no class {}", label));
  const std::size_t right = confusion(label, label);
  const std::size_t support = sum(confusion.row(label));
  std::size_t claimed = 0;
  for (std::size_t truth = 0; truth < confusion.rows(); ++truth) claimed += confusion(truth, label);
  return {share(right, claimed), share(right, support), share(2 * right, claimed + support), support};
}

double error_of(const Confusion& confusion) {
  const std::size_t total = sum(confusion.values());
  std::size_t right = 0;
  for (std::size_t label = 0; label < confusion.rows(); ++label) right += confusion(label, label);
  return share(total - right, total);
}

double balanced_accuracy(const Confusion& confusion) {
  double recalls = 0;
  double present = 0;
  for (std::size_t label = 0; label < confusion.rows(); ++label) {
    const std::size_t support = sum(confusion.row(label));
    recalls += share(confusion(label, label), support);
    present += support > 0 ? 1 : 0;
  }
  return present > 0 ? recalls / present : 0;
}

std::vector<ReliabilityBin> reliability(std::span<const Outcome> outcomes) {
  constexpr std::size_t kBins = 10;
  std::vector<ReliabilityBin> bins(kBins);
  const auto add = [&](double confidence, bool right) {
    ReliabilityBin& bin = bins[std::min(kBins - 1, static_cast<std::size_t>(confidence * kBins))];
    ++bin.samples;
    bin.confidence += confidence;
    bin.accuracy += right ? 1 : 0;
  };
  for (const Outcome& outcome : outcomes) {
    if (outcome.confidence && outcome.label) add(*outcome.confidence, outcome.right());
    for (ClassId label = 0; outcome.labels && label < outcome.labels->probabilities.size(); ++label)
      add(outcome.labels->probabilities[label], std::ranges::binary_search(outcome.labels->truth, label));
  }
  for (ReliabilityBin& bin : bins) {
    const double samples = std::max(1.0, static_cast<double>(bin.samples));
    bin.confidence /= samples;
    bin.accuracy /= samples;
  }
  return bins;
}

double expected_calibration_error(std::span<const ReliabilityBin> bins) {
  double gaps = 0;
  double samples = 0;
  for (const ReliabilityBin& bin : bins) {
    gaps += static_cast<double>(bin.samples) * std::abs(bin.confidence - bin.accuracy);
    samples += static_cast<double>(bin.samples);
  }
  return samples > 0 ? gaps / samples : 0;
}

NamingCounts count_namings(const Confusion& confusion) {
  NamingCounts namings{.named = Indices(confusion.cols())};
  for (std::size_t c = 0; c < confusion.rows(); ++c) {
    namings.sizes.push_back(sum(confusion.row(c)));
    namings.right.push_back(confusion(c, c));
    std::ranges::transform(confusion.row(c), namings.named, namings.named.begin(), std::plus());
  }
  return namings;
}

Outcome outcome_of(std::span<const Sample> samples, std::size_t sample, std::optional<ClassId> label,
                   const Prediction& prediction) {
  if (prediction.failure)
    throw Error(fmt::format("{}: {}", printable(samples[sample].name()), prediction.failure->what()));
  if (prediction.estimate || prediction.labels) return {.sample = sample};
  Outcome outcome{sample, label, prediction.best, prediction.confidence(), std::nullopt, prediction.novelty};
  if (label && outcome.confidence) outcome.label_probability = prediction.probabilities[*label];
  if (prediction.scores.size() == 2) outcome.score = prediction.scores[0];
  if (prediction.finding) outcome.score = prediction.finding->score;
  return outcome;
}

Outcome judge(std::span<const Sample> samples, std::size_t sample, std::span<const std::string> classes,
              const Prediction& prediction) {
  Outcome outcome = outcome_of(samples, sample, match_class(classes, samples[sample].label()), prediction);
  if (prediction.estimate) outcome.number = {std::get<double>(samples[sample].target), *prediction.estimate};
  if (prediction.labels)
    outcome.labels = {known_labels(classes, samples[sample]), *prediction.labels, prediction.probabilities};
  return outcome;
}

std::vector<ClassId> known_labels(std::span<const std::string> classes, const Sample& sample) {
  std::set<ClassId> known;
  for (const std::string& name : std::get<LabelSet>(sample.target)) {
    if (const std::optional<ClassId> label = match_class(classes, name)) known.insert(*label);
  }
  return {known.begin(), known.end()};
}

Target answer_of(const Outcome& outcome, std::span<const std::string> classes) {
  if (outcome.number) return outcome.number->estimate.value;
  if (outcome.labels) return label_names(classes, outcome.labels->predicted);
  return classes[outcome.predicted];
}

Target answer_of(const Prediction& prediction, std::span<const std::string> classes) {
  if (prediction.estimate) return prediction.estimate->value;
  if (prediction.labels) return label_names(classes, *prediction.labels);
  return classes[prediction.best];
}

MeanAndDeviation mean_and_deviation(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, values.size() > 1 ? std::sqrt(squares / (count - 1)) : 0.0};
}

}  // namespace svmtool
