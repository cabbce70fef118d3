#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/dataset/labels.hpp"
#include "svmtool/kernel/measure.hpp"
#include "svmtool/model/model.hpp"

namespace svmtool {

struct Prediction {
  ClassId best = 0;
  std::vector<double> scores;         ///< The decision value of each class. Empty if there is a `failure`.
  std::vector<double> probabilities;  ///< Empty if the model has no calibration.
  std::optional<double> novelty;
  std::string failure;  ///< Why there is no answer; usually empty.

  [[nodiscard]] std::optional<double> confidence() const {
    return probabilities.empty() ? std::nullopt : std::optional(probabilities[best]);
  }
};

/// When to give no label.
struct Abstention {
  std::optional<double> min_confidence;
  std::optional<double> max_novelty;

  [[nodiscard]] bool active() const { return min_confidence || max_novelty; }

  /// "unfamiliar", "uncertain", or empty if the label stands.
  [[nodiscard]] std::string_view reason(std::optional<double> confidence, std::optional<double> novelty) const {
    if (max_novelty && novelty && *novelty > *max_novelty) return "unfamiliar";
    if (min_confidence && confidence && *confidence < *min_confidence) return "uncertain";
    return {};
  }
};

/// A model, laid out for prediction. Safe to use from several threads.
class Predictor {
 public:
  explicit Predictor(Model model);

  [[nodiscard]] const Model& model() const { return model_; }

  /// Classifies each row of `features`, which are unweighted and in the model's space, on all cores. A row's answer
  /// does not depend on the other rows.
  [[nodiscard]] std::vector<Prediction> predict(MatrixView<const float> features) const;

  /// The same for some `rows` of a wider matrix, in which the model's blocks are `part`.
  [[nodiscard]] std::vector<Prediction> predict(MatrixView<const float> features, std::span<const std::size_t> rows,
                                                const Subspace& part) const;

 private:
  [[nodiscard]] Prediction decide(MatrixView<const float> sample, std::span<const float> kernel_values) const;
  [[nodiscard]] double novelty(MatrixView<const float> sample, ClassId predicted) const;

  Model model_;
  PackedRows support_vectors_;
  std::vector<PackedRows> references_;
};

}  // namespace svmtool
