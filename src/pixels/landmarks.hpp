#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/views.hpp"
#include "svmtool/matrix.hpp"

// An image has too many pixels for a Gram matrix, and an SVM would keep too many of them. So a machine for pixels is a
// sum of the log kernel to a fixed number of landmarks, which are training samples drawn at random:
//
//   f(x) = bias + Σ_j weight_j log(1 + |x - landmark_j|²).
namespace svmtool {

struct LandmarkMachine {
  std::vector<float> means;  ///< An input is first scaled to (x - mean) x gain.
  std::vector<float> gains;
  /// The row of a landmark l is (-2 l, 1 + |l|², 1). Its product with (x, 1, |x|²) is 1 + |x - l|².
  Matrix<float> landmarks{};
  Matrix<float> weights{};  ///< outputs x landmarks
  std::vector<float> biases{};
  float spacing = 1;  ///< Nine in ten landmarks have another within this distance.

  [[nodiscard]] std::size_t inputs() const { return means.size(); }
  [[nodiscard]] std::size_t outputs() const { return biases.size(); }

  // In `kernel` and `score`, both matrices have a column for each sample. The rows of `out` must be padded.

  /// Fills `out` with a row of kernel values for each landmark.
  void kernel(MatrixView<const float> columns, MatrixView<float> out) const;
  /// Fills `out` with a row of scores for each output. `novelty`, unless null, gets each sample's distance to its
  /// nearest landmark, in units of `spacing`.
  void score(MatrixView<const float> columns, MatrixView<float> out, float* novelty = nullptr) const;

  /// Scores on all cores. `rows` has a row for each sample, in any element type, and so has the result, in floats.
  [[nodiscard]] cv::Mat_<float> score_rows(const cv::Mat& rows) const;
};

/// The transpose of `rows`, as floats with padded rows.
Matrix<float> as_columns(const cv::Mat& rows);

}  // namespace svmtool
