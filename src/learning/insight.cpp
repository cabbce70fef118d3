#include "learning/insight.hpp"

#include "base/parallel.hpp"
#include "document/wording.hpp"

namespace svmtool {
namespace {

/// Draws the evidence on an image. That runs the network, so it is left until a page shows the image.
cv::Mat draw_insight(const Sample& sample, const Insight& insight, int side) {
  PassOptions options;
  options.tokens = true;
  const VectorExtractor extractor = insight.extractor.value().with(options);
  cv::Mat image;
  const auto draw = [&](const VectorBatch& batch) {
    const Reading& reading = batch.readings.front();
    if (reading.failure) throw Error(*reading.failure);
    image = draw_evidence(extractor.space(), sample,
                          evidence_of(insight.slope.value(), batch.tokens.front(), reading.size), side);
  };
  extractor.extract(std::span(&sample, 1), draw, Observer::none());
  return image;
}

}  // namespace

std::vector<Outcome*> worst_with_insight(const Task& task, std::span<Outcome> outcomes, std::size_t most) {
  std::vector<Outcome*> worst;
  for (const Outcome* outcome : worst_first(task, outcomes)) {
    if (worst.size() == most) break;
    Outcome* own = worst.emplace_back(&outcomes[outcome - outcomes.data()]);
    if (!own->insight) own->insight = std::make_shared<Insight>();
  }
  return worst;
}

void add_slopes(const KernelHead& head, const Features& data, const Subspace& part, const VectorExtractor& extractor,
                std::span<Outcome> outcomes) {
  if (!head.gives_evidence(part.space)) return;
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
