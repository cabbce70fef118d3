#include "svmtool/model/predictor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "svmtool/base/parallel.hpp"
#include "svmtool/base/statistics.hpp"
#include "svmtool/kernel/block_weights.hpp"
#include "svmtool/kernel/gram.hpp"
#include "svmtool/svm/one_vs_rest.hpp"

namespace svmtool {

Predictor::Predictor(Model model) : model_(std::move(model)), support_vectors_(model_.support_vectors) {
  for (const ClassReference& reference : model_.references) references_.emplace_back(reference.samples);
}

std::vector<Prediction> Predictor::predict(MatrixView<const float> features) const {
  return predict(features, all_indices(features.rows), whole_space(model_.space));
}

std::vector<Prediction> Predictor::predict(MatrixView<const float> features, std::span<const std::size_t> rows,
                                           const Subspace& part) const {
  constexpr std::size_t kBatch = 32;
  std::vector<Prediction> predictions(rows.size());
  parallel_chunks(rows.size(), kBatch, [&](std::size_t first, std::size_t count) {
    const Matrix<float> batch = weigh_blocks(features, rows.subspan(first, count), part, model_.block_weights);
    Matrix<float> values(count, support_vectors_.count());
    measure_rows(model_.kernel.type->measure, batch, support_vectors_, 0, values.cols(), values.view());
    model_.kernel.map(values.values());
    for (std::size_t i = 0; i < count; ++i)
      predictions[first + i] = decide(batch.view().row_range(i, 1), values.row(i));
  });
  return predictions;
}

Prediction Predictor::decide(MatrixView<const float> sample, std::span<const float> kernel_values) const {
  if (model_.kernel.type->needs_non_negative() && has_negative_value(sample)) {
    return {.failure =
                fmt::format("a feature is negative, which the {} kernel does not allow", model_.kernel.type->name)};
  }
  Prediction prediction{.scores = std::vector<double>(model_.classes.size())};
  for (std::size_t m = 0; m < model_.machines.size(); ++m) {
    prediction.scores[m] = model_.machines[m].decision(kernel_values);
    if (!(std::abs(prediction.scores[m]) < 1e200))
      return {.failure = "the features are too large for the model's kernel"};
  }
  complete_scores(prediction.scores);
  prediction.best = static_cast<ClassId>(argmax(prediction.scores));
  if (model_.calibration) prediction.probabilities = model_.calibration->probabilities(prediction.scores);
  if (!references_.empty()) prediction.novelty = novelty(sample, prediction.best);
  return prediction;
}

double Predictor::novelty(MatrixView<const float> sample, ClassId predicted) const {
  const PackedRows& reference = references_[predicted];
  Matrix<float> squares(1, reference.count());
  measure_rows(Measure::SquaredDistance, sample, reference, 0, reference.count(), squares.view());
  return std::sqrt(static_cast<double>(std::ranges::min(squares.values()))) / model_.references[predicted].spacing;
}

}  // namespace svmtool
