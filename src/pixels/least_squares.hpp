#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "pixels/landmarks.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// What a LandmarkMachine is to learn.
struct Examples {
  cv::Mat rows;             ///< samples x inputs, in any element type.
  cv::Mat_<float> targets;  ///< samples x outputs
  std::vector<float> weights{};
  Indices folds{};
};

/// Concatenates the samples of `parts`. Throws if there are none at all.
Examples joined(std::vector<Examples> parts);

/// Finds the weights w and the bias of a LandmarkMachine by regularised least squares:
///
///   minimise  Σ_i weight_i |f(x_i) - y_i|² / Σ_i weight_i  +  ridge w' R w,
///
/// where R is the landmarks' own kernel matrix, centred and negated, which makes it positive. The normal equations are
/// sums over samples and are kept for each fold, so another ridge or a held-out fold costs only a factorisation.
class LeastSquares {
 public:
  struct Options {
    std::size_t landmarks = 0;
    std::size_t folds = 1;
    double variance = 1;  ///< What the variances of the scaled inputs add up to.
    /// Each input is standardised, and then multiplied by this. If there are none, all inputs are scaled alike.
    std::vector<float> emphasis{};
    std::uint64_t seed = 0;
  };

  LeastSquares(const Examples& examples, const Options& options, Observer& observer);

  /// A machine from all samples, or from those outside the fold `without`.
  [[nodiscard]] LandmarkMachine solve(double ridge, std::optional<std::size_t> without = {}) const;

 private:
  void choose_landmarks(const cv::Mat& rows, const Options& options);
  void add_samples(const Examples& examples, std::span<const std::size_t> samples, Matrix<double>& sums) const;

  LandmarkMachine unfitted_;
  std::size_t outputs_;
  std::vector<float> centres_;  ///< Each landmark's mean kernel value. It is subtracted to keep float sums precise.
  Matrix<float> penalty_;       ///< R
  /// For each fold, the lower triangle of Σ weight z z', where z is (kernel values, 1, targets).
  std::vector<Matrix<double>> sums_;
};

}  // namespace svmtool
