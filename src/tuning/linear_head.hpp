#pragma once

#include <span>
#include <vector>

#include "base/progress.hpp"
#include "learning/targets.hpp"

namespace svmtool {

/// The linear map from features to scores through which the loss reaches the adapters. It is thrown away afterwards,
/// and kernel machines take its place. The optimiser holds the `weights`: a padded row of scores for each feature, and
/// a last row for the bias.
class LinearHead {
 public:
  /// Fits the centre and the spread of the inputs on `features`, and then the initial weights to their `targets`, so
  /// that tuning spends no step on a random head. The scores are `score_size` times the plain sums.
  LinearHead(MatrixView<const float> features, const Targets& targets, double score_size, const Progress& progress);

  [[nodiscard]] const std::vector<float>& initial_weights() const { return initial_weights_; }

  /// `count` copies of the mean features, whose scores are a guess that ignores the image.
  [[nodiscard]] Matrix<float> mean_features(std::size_t count) const;
  /// Returns a row of scores for each row of `features`.
  [[nodiscard]] Matrix<double> scores(MatrixView<const float> features, std::span<const float> weights) const;
  /// The gradient of one image's features, from that of its scores.
  [[nodiscard]] std::vector<float> feature_gradient(std::span<const double> grad_scores,
                                                    std::span<const float> weights) const;
  /// The gradient of the weights, summed over the images.
  [[nodiscard]] Matrix<float> weight_gradient(MatrixView<const float> features,
                                              const Matrix<double>& grad_scores) const;

 private:
  [[nodiscard]] std::vector<float> linear_probe(MatrixView<const float> features, const Targets& targets,
                                                const Progress& progress) const;
  /// The standardised `features`, with a constant last column for the bias.
  [[nodiscard]] Matrix<float> inputs(MatrixView<const float> features) const;

  std::size_t score_count_;
  float score_size_;
  std::vector<double> centres_;
  std::vector<double> gains_;
  std::vector<float> initial_weights_;
};

}  // namespace svmtool
