#include "mapping/judge.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "kernel/measure.hpp"
#include "solvers/row_sums.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kBatch = 128;
/// So many support vectors' kernel values for a batch stay in the nearest cache.
constexpr std::size_t kVectorsAtOnce = 48;

}  // namespace

Judge::Judge(const PackedClassifier& classifier, const FeatureSpace& space, const Abstention& abstention)
    : classifier_(classifier), whole_(whole_space(space)), abstention_(abstention) {
  for (const Machine& machine : classifier.head().machines) {
    Indices order = all_indices(machine.support.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return machine.support[i]; });
    machines_.push_back({select(machine.support, order), select(machine.coefficients, order)});
  }
}

void Judge::rule(VectorsView features, std::span<const std::size_t> rows, std::span<Ruling> rulings) const {
  const ClassifierHead& head = classifier_.head();
  parallel_chunks(rows.size(), kBatch, [&](std::size_t first, std::size_t count) {
    const Vectors batch = head.weighting.apply(features, rows.subspan(first, count), whole_);
    const Matrix<double> sums = decisions(batch);
    std::vector<double> scores(head.classes.size());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t m = 0; m < head.machines.size(); ++m) scores[m] = head.machines[m].bias - sums(m, i);
      complete_scores(scores);
      rulings[rows[first + i]] = rule_on(scores, VectorsView(batch).row_range(i, 1));
    }
    if (head.references.sizes.empty()) return;
    ++probed_;
    const std::size_t middle = count / 2;
    if (classifier_.novelty(VectorsView(batch).row_range(middle, 1), rulings[rows[first + middle]].best) > kFarNovelty)
      ++far_;
  });
}

/// machines x samples: minus the sum of each machine's terms.
Matrix<double> Judge::decisions(VectorsView weighted) const {
  const ClassifierHead& head = classifier_.head();
  const VectorsView support = head.support_vectors;
  const PackedRows samples(weighted);
  Matrix<float> values(kVectorsAtOnce, weighted.rows);
  Matrix<double> sums(head.machines.size(), weighted.rows);
  Indices done(head.machines.size());
  std::vector<const float*> terms;
  for (std::size_t first = 0; first < support.rows; first += kVectorsAtOnce) {
    const std::size_t count = std::min(kVectorsAtOnce, support.rows - first);
    measure_rows(head.kernel.type->measure, support.row_range(first, count), samples, 0, weighted.rows, values.view());
    head.kernel.map(values.values().first(count * weighted.rows));
    for (std::size_t m = 0; m < head.machines.size(); ++m) {
      const Machine& machine = machines_[m];
      terms.clear();
      for (std::size_t i = done[m]; i < machine.support.size() && machine.support[i] < first + count; ++i)
        terms.push_back(values.row(machine.support[i] - first).data());
      subtract_rows(terms, std::span(machine.coefficients).subspan(done[m], terms.size()), 0, weighted.rows,
                    sums.row(m).data());
      done[m] += terms.size();
    }
  }
  return sums;
}

Ruling Judge::rule_on(std::span<const double> scores, VectorsView sample) const {
  const ClassifierHead& head = classifier_.head();
  if (!std::ranges::all_of(scores, [](double score) { return std::abs(score) < 1e200; }))
    return {.kind = Ruling::Unfamiliar};
  const ClassId best = head.choose(scores);
  std::optional<double> confidence;
  if (head.calibration) {
    confidence = head.calibration->largest_probability(scores);
    const bool is_close_call = abstention_.min_confidence && std::abs(*confidence - *abstention_.min_confidence) < 1e-4;
    if (is_close_call || scores[best] < std::ranges::max(scores))
      confidence = head.calibration->probabilities(scores)[best];
  }
  const std::string_view reason = abstention_.reason(
      confidence, abstention_.max_novelty ? std::optional(classifier_.novelty(sample, best)) : std::nullopt);
  return {reason.empty()          ? Ruling::Labelled
          : reason == "uncertain" ? Ruling::Uncertain
                                  : Ruling::Unfamiliar,
          static_cast<std::uint8_t>(confidence ? std::max(1, cvRound(100 * *confidence)) : 0),
          static_cast<std::uint16_t>(best)};
}

}  // namespace svmtool
