#pragma once

#include <span>
#include <vector>

#include "base/progress.hpp"
#include "learning/targets.hpp"
#include "nn/adam.hpp"

namespace svmtool {

/// The linear map from features to scores through which the loss reaches the adapters. It is thrown away afterwards,
/// and kernel machines take its place.
class LinearHead {
 public:
  /// Fits the centre and the spread of the inputs on `features`. The scores start as zeros, and are `score_size` times
  /// the plain sums.
  LinearHead(MatrixView<const float> features, std::size_t score_count, double score_size);

  /// Fits the weights to `targets`, which are those of `features`, so that tuning spends no step on a random head.
  void probe(MatrixView<const float> features, const Targets& targets, const Progress& progress);

  /// The features of `count` images that tell nothing, so that their scores are a guess.
  [[nodiscard]] Matrix<float> mean_features(std::size_t count) const;
  /// images x scores
  [[nodiscard]] Matrix<double> scores(MatrixView<const float> features) const;
  /// The gradient of one image's features, from that of its scores.
  [[nodiscard]] std::vector<float> of_features(std::span<const double> of_scores) const;
  /// The gradient of the weights, summed over the images.
  [[nodiscard]] Matrix<float> of_weights(MatrixView<const float> features, const Matrix<double>& of_scores) const;

  Adam weights;  ///< A padded row of scores for each feature, and a last one for the bias.

 private:
  /// Standardised, with a last column that is constant.
  [[nodiscard]] Matrix<float> inputs(MatrixView<const float> features) const;
  [[nodiscard]] MatrixView<const float> weight_rows() const;

  std::size_t score_count_;
  float score_size_;
  std::vector<double> centres_;
  std::vector<double> gains_;
};

}  // namespace svmtool
