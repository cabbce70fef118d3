#include "mapping/cells.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/parallel.hpp"

namespace svmtool {

CellClassifier::CellClassifier(const ClassifierHead& head, const FeatureSpace& space, const Abstention& abstention)
    : head_(head), whole_(whole_space(space)), abstention_(abstention) {}

void CellClassifier::classify(VectorsView features, std::span<const std::size_t> rows,
                              std::span<MapCell> answers) const {
  constexpr std::size_t kBatch = 128;
  parallel_chunks(rows.size(), kBatch, [&](std::size_t first, std::size_t count) {
    const Vectors batch = head_.weighting.apply(features, rows.subspan(first, count), whole_);
    const Matrix<double> decisions = head_.decisions(batch);
    std::vector<double> scores(head_.classes.size());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t m = 0; m < head_.machines.size(); ++m) scores[m] = decisions(m, i);
      complete_scores(scores);
      answers[rows[first + i]] = answer_for(scores);
    }
    if (!head_.references.sizes.empty()) check_novelty(batch, rows.subspan(first, count), answers);
  });
}

/// With `max_novelty` every row is checked. Otherwise only the middle row is, as a sample for `far_share`.
void CellClassifier::check_novelty(VectorsView weighted, std::span<const std::size_t> rows,
                                   std::span<MapCell> answers) const {
  if (!abstention_.max_novelty) {
    weighted = weighted.row_range(rows.size() / 2, 1);
    rows = rows.subspan(rows.size() / 2, 1);
  }
  std::vector<ClassId> classes(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) classes[i] = answers[rows[i]].best;
  const std::vector<double> novelties = head_.references.novelties(weighted, classes);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!abstention_.reason(std::nullopt, novelties[i]).empty()) answers[rows[i]].kind = MapCell::Unfamiliar;
  }
  ++probed_;
  if (novelties[rows.size() / 2] > kFarNovelty) ++far_;
}

MapCell CellClassifier::answer_for(std::span<const double> scores) const {
  if (!std::ranges::all_of(scores, [](double score) { return std::abs(score) < 1e200; }))
    return {.kind = MapCell::Unfamiliar};
  const ClassId best = head_.choose(scores);
  std::optional<double> confidence;
  if (head_.calibration) {
    confidence = head_.calibration->largest_probability(scores);
    const bool is_close_call = abstention_.min_confidence && std::abs(*confidence - *abstention_.min_confidence) < 1e-4;
    if (is_close_call || scores[best] < std::ranges::max(scores))
      confidence = head_.calibration->probabilities(scores)[best];
  }
  return {abstention_.reason(confidence, std::nullopt).empty() ? MapCell::Labelled : MapCell::Uncertain,
          static_cast<std::uint8_t>(confidence ? std::max(1, cvRound(100 * *confidence)) : 0),
          static_cast<std::uint16_t>(best)};
}

}  // namespace svmtool
