#pragma once

#include "svmtool/base/matrix.hpp"

namespace svmtool {

/// What the eigenvalues of a Gram matrix K say about its kernel. One matrix can refute a property, but not prove it.
struct Definiteness {
  bool positive_definite = false;                ///< c'Kc >= 0 for every c. As usual for kernels, 0 is allowed.
  bool conditionally_positive_definite = false;  ///< c'Kc >= 0 for every c that sums to 0: all that an SVM needs.
  double min_eigenvalue = 0;
  /// The least eigenvalue of PKP, where P = I - 11'/n projects onto the vectors that sum to 0. Since P1 = 0, it is 0
  /// at best.
  double min_centred_eigenvalue = 0;
  double tolerance = 0;  ///< An eigenvalue no further below 0 than this is put down to rounding.
};

/// `gram` is symmetric and not empty. Takes time n^3, and 16 n^2 bytes.
Definiteness check_definiteness(MatrixView<const float> gram);

}  // namespace svmtool
