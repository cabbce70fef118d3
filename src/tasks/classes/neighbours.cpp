// Beside each of the worst mistakes, a page shows the nearest training samples of its own class and of the answer's.
#include <cmath>
#include <tuple>

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "kernel/measure.hpp"
#include "learning/insight.hpp"
#include "learning/training_set.hpp"
#include "tasks/classes/task.hpp"

namespace svmtool {
namespace {

/// For each of the `samples`, the nearest of the `members`. All are rows of the data.
Indices nearest_members(const TrainingSet& set, const Indices& samples, std::span<const std::size_t> members) {
  constexpr std::size_t kAtOnce = 1024;
  const auto weighted = [&](std::span<const std::size_t> rows) {
    return set.weighting.apply(set.data.features.vectors, rows, set.part);
  };
  const PackedRows packed(weighted(samples));
  Indices nearest(samples.size(), members.front());
  std::vector<float> least(samples.size(), HUGE_VALF);
  for (std::size_t first = 0; first < members.size(); first += kAtOnce) {
    const std::span<const std::size_t> some = members.subspan(first, std::min(kAtOnce, members.size() - first));
    Matrix<float> distances(some.size(), samples.size());
    measure_rows(Measure::SquaredDistance, weighted(some), packed, 0, samples.size(), distances.view());
    for (std::size_t m = 0; m < some.size(); ++m) {
      for (std::size_t i = 0; i < samples.size(); ++i) {
        if (distances(m, i) < least[i]) std::tie(least[i], nearest[i]) = std::pair(distances(m, i), some[m]);
      }
    }
  }
  return nearest;
}

}  // namespace

void ClassesTask::add_insights(const TrainingSet& set, std::span<Outcome> outcomes) const {
  constexpr std::size_t kMaxMistakes = 400;
  const std::size_t classes = set.data.names.size();
  std::vector<Indices> samples(classes);
  std::vector<std::vector<std::optional<std::size_t>*>> places(classes);
  for (const Outcome* outcome : worst_with_insight(*this, outcomes, kMaxMistakes)) {
    const auto ask = [&](ClassId label, std::optional<std::size_t>& place) {
      samples[label].push_back(outcome->sample);
      places[label].push_back(&place);
    };
    ask(outcome->of_class().label.value(), outcome->insight->nearest_true);
    ask(outcome->of_class().predicted, outcome->insight->nearest_answered);
  }
  const std::vector<Indices> members = class_members(set.strata, classes);
  parallel_for(classes, [&](std::size_t c) {
    if (samples[c].empty() || members[c].empty()) return;
    const Indices nearest = nearest_members(set, samples[c], select(set.rows, members[c]));
    for (std::size_t i = 0; i < nearest.size(); ++i) *places[c][i] = nearest[i];
  });
}

}  // namespace svmtool
