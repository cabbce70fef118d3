#pragma once

#include <cstddef>

#include "base/views.hpp"
#include "solvers/dual.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// `count`, rounded up to whole vectors.
constexpr std::size_t padded(std::size_t count) { return (count + 15) / 16 * 16; }

/// Sequential minimal optimisation on a dense Gram matrix, with the second-order choice of pairs of Fan, Chen and Lin
/// (JMLR 6, 2005). Each step is two vector scans in single precision.
class Smo {
 public:
  /// `gram` has n rows, each aligned and with at least padded(n) finite values, of which the first n count.
  explicit Smo(MatrixView<const float> gram);

  /// Moves the coefficients of `dual` until its violation seems to be at most `tolerance`, or for `max_steps`.
  /// Returns the steps taken. Its own residuals drift, so the caller must recompute those of `dual`.
  std::size_t improve(Dual& dual, double tolerance, std::size_t max_steps);

  /// Added to the residual of a sample that cannot move, so that the scans need no branch. For a sample that can move,
  /// the barrier holds its penalty from epsilon.
  static constexpr float kBarrier = 1e30F;
  /// The rows of the work space, each of padded(n) values.
  enum Row { Diagonal, Residual, RiseBarrier, FallBarrier, RowCount };

 private:
  MatrixView<const float> gram_;
  Matrix<float> work_;
};

}  // namespace svmtool
