#include "tuning/linear_head.hpp"

#include <cmath>
#include <numeric>

#include "base/indices.hpp"
#include "features/weighting.hpp"
#include "nn/adam.hpp"
#include "nn/linear.hpp"
#include "nn/pooling.hpp"

namespace svmtool {

LinearHead::LinearHead(MatrixView<const float> features, const Targets& targets, double score_size,
                       const Progress& progress)
    : score_count_(targets.score_count()), score_size_(static_cast<float>(score_size)) {
  const ColumnMoments moments = column_moments(features, all_indices(features.rows));
  centres_ = moments.means;
  const std::size_t width = features.cols / kPooledBlocks;
  for (std::size_t block = 0; block < kPooledBlocks; ++block) {
    constexpr double kMinSpread = 0.05;  // Rounding to 8 bits moves a feature by about this much.
    const std::span<const double> squares = std::span(moments.squares).subspan(block * width, width);
    const double spread =
        std::sqrt(std::reduce(squares.begin(), squares.end()) / static_cast<double>(width * features.rows));
    gains_.insert(gains_.end(), width, score_size / std::max(spread, kMinSpread));
  }
  initial_weights_ = linear_probe(features, targets, progress);
}

std::vector<float> LinearHead::linear_probe(MatrixView<const float> features, const Targets& targets,
                                            const Progress& progress) const {
  constexpr std::size_t kSteps = 60;
  constexpr double kRate = 2e-3;
  constexpr double kDecay = 0.5;
  Adam weights(std::vector<float>((features.cols + 1) * aligned(score_count_)));
  for (std::size_t step = 0; step < kSteps; ++step) {
    Matrix<double> gradient = scores(features, weights.parameters);
    for (std::size_t i = 0; i < features.rows; ++i) targets.descent_loss(i, gradient.row(i));
    weights.descend(weight_gradient(features, gradient).values(), {step, kRate * rate_share(step, kSteps), kDecay});
    progress.poll();
  }
  return weights.parameters;
}

Matrix<float> LinearHead::mean_features(std::size_t count) const {
  Matrix<float> features(count, centres_.size());
  for (std::size_t i = 0; i < count; ++i)
    std::ranges::transform(centres_, &features(i, 0), [](double centre) { return static_cast<float>(centre); });
  return features;
}

Matrix<double> LinearHead::scores(MatrixView<const float> features, std::span<const float> weights) const {
  Matrix<float> sums(features.rows, aligned(score_count_));
  multiply(best_arithmetic(), inputs(features), {weights.data(), features.cols + 1, score_count_, sums.cols()},
           {sums.view()});
  Matrix<double> out(features.rows, score_count_);
  for (std::size_t i = 0; i < out.rows(); ++i) std::copy_n(&sums(i, 0), score_count_, &out(i, 0));
  return out;
}

std::vector<float> LinearHead::feature_gradient(std::span<const double> grad_scores,
                                                std::span<const float> weights) const {
  std::vector<float> gradient(gains_.size());
  for (std::size_t j = 0; j < gradient.size(); ++j) {
    const float* row = &weights[j * aligned(score_count_)];
    gradient[j] = static_cast<float>(gains_[j] * std::inner_product(grad_scores.begin(), grad_scores.end(), row, 0.0));
  }
  return gradient;
}

Matrix<float> LinearHead::weight_gradient(MatrixView<const float> features, const Matrix<double>& grad_scores) const {
  Matrix<float> padded(grad_scores.rows(), aligned(score_count_));
  for (std::size_t i = 0; i < padded.rows(); ++i)
    std::ranges::transform(grad_scores.row(i), &padded(i, 0), [](double value) { return static_cast<float>(value); });
  Matrix<float> gradient(gains_.size() + 1, padded.cols());
  multiply(best_arithmetic(), transposed(inputs(features)), padded, {gradient.view()});
  return gradient;
}

Matrix<float> LinearHead::inputs(MatrixView<const float> features) const {
  Matrix<float> out(features.rows, features.cols + 1);
  for (std::size_t i = 0; i < features.rows; ++i) {
    for (std::size_t j = 0; j < features.cols; ++j)
      out(i, j) = static_cast<float>(gains_[j] * (features(i, j) - centres_[j]));
    // The bias must move as fast as all the other weights together, or a rare label would take hundreds of steps.
    out(i, features.cols) = score_size_ * std::sqrt(static_cast<float>(features.cols));
  }
  return out;
}

}  // namespace svmtool
