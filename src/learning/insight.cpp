#include "learning/insight.hpp"

#include "base/parallel.hpp"
#include "document/wording.hpp"

namespace svmtool {
namespace {

/// The `most` worst mistakes, each with an Insight.
std::vector<Outcome*> worst_with_insight(const Task& task, std::span<Outcome> outcomes, std::size_t most) {
  std::vector<Outcome*> worst;
  for (const Outcome* outcome : worst_first(task, outcomes)) {
    if (worst.size() == most) break;
    Outcome* own = worst.emplace_back(&outcomes[outcome - outcomes.data()]);
    if (!own->insight) own->insight = std::make_shared<Insight>();
  }
  return worst;
}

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

/// This runs the network, so it is left until a page shows the image.
cv::Mat draw_insight(const Sample& sample, const Insight& insight, int side) {
  PassOptions options;
  options.tokens = true;
  const VectorExtractor extractor = insight.extractor.value().with(options);
  cv::Mat picture;
  const auto draw = [&](const VectorBatch& batch) {
    const Reading& reading = batch.readings.front();
    if (reading.failure) throw Error(*reading.failure);
    picture = draw_evidence(extractor.space(), sample,
                            evidence_of(insight.slope.value(), batch.tokens.front(), reading.size), side);
  };
  extractor.extract(std::span(&sample, 1), draw, Observer::none());
  return picture;
}

}  // namespace

void add_slopes(const KernelHead& head, const Features& data, const Subspace& part, const VectorExtractor& extractor,
                std::span<Outcome> outcomes) {
  if (!part.space.has_network() || head.kernel.type->slope == nullptr) return;
  const std::vector<Outcome*> worst = worst_with_insight(*head.task, outcomes, kListTiles);
  parallel_for(worst.size(), [&](std::size_t i) {
    const Outcome& outcome = *worst[i];
    Prediction said{Estimate()};
    if (const auto* one = std::get_if<ClassOutcome>(&outcome.result)) said = {one->predicted};
    if (const auto* set = std::get_if<LabelsOutcome>(&outcome.result)) said = {set->predicted, {}, set->probabilities};
    const Vectors weighted = head.weighting.apply(data.vectors, std::array{outcome.sample}, part);
    outcome.insight->slope = decision_slope(head, part.space, weighted.row(0), said);
    outcome.insight->extractor = extractor;
  });
}

void add_neighbours(const TrainingSet& set, std::span<Outcome> outcomes) {
  constexpr std::size_t kMostMistakes = 400;
  if (set.data.task.targets != TargetKind::Class) return;
  const std::size_t classes = set.data.names.size();
  std::vector<Indices> samples(classes);
  std::vector<std::vector<std::optional<std::size_t>*>> places(classes);
  for (const Outcome* outcome : worst_with_insight(set.data.task, outcomes, kMostMistakes)) {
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

Tile outcome_tile(const Features& data, const Outcome& outcome, std::string caption, std::string detail) {
  Tile tile{outcome.sample, std::move(caption), std::move(detail)};
  if (!outcome.insight) return tile;
  const Insight& insight = *outcome.insight;
  if (insight.slope) {
    tile.marked = [&](int side) { return draw_insight(data.samples[outcome.sample], insight, side); };
    tile.about_marks = evidence_text(insight.slope->share);
  }
  for (const std::optional<std::size_t>& row : {insight.nearest_true, insight.nearest_answered}) {
    if (row) tile.beside.push_back({*row, "", "nearest " + data.samples[*row].label()});
  }
  return tile;
}

}  // namespace svmtool
