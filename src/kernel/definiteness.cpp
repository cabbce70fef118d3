#include "kernel/definiteness.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <limits>
#include <vector>

#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// The least eigenvalue of the matrix K[i][j] - shifts[i] - shifts[j].
double least_eigenvalue(MatrixView<const float> gram, const std::vector<double>& shifts) {
  const auto n = static_cast<Eigen::Index>(gram.rows);
  Eigen::MatrixXd shifted(n, n);
  for (Eigen::Index j = 0; j < n; ++j) {
    for (Eigen::Index i = 0; i < n; ++i) shifted(i, j) = gram(j, i) - shifts[i] - shifts[j];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(shifted, Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) throw Error("the eigenvalues of the Gram matrix could not be computed");
  return solver.eigenvalues()[0];
}

/// (PKP)[i][j] = K[i][j] - m[i] - m[j] + mean(m), where m holds the means of the rows. Returns m - mean(m) / 2.
std::vector<double> centring_shifts(MatrixView<const float> gram) {
  const auto n = static_cast<double>(gram.rows);
  std::vector<double> shifts(gram.rows);
  double overall_mean = 0;
  for (std::size_t i = 0; i < gram.rows; ++i) {
    for (const double value : gram.row(i)) shifts[i] += value / n;
    overall_mean += shifts[i] / n;
  }
  for (double& shift : shifts) shift -= overall_mean / 2;
  return shifts;
}

/// If each entry has a relative error of at most e, no eigenvalue moves by more than e times the Frobenius norm
/// (Weyl's inequality). The entries are a few roundings in single precision away from their true values.
double rounding_tolerance(MatrixView<const float> gram) {
  constexpr double kRelativeError = 8 * std::numeric_limits<float>::epsilon();
  double squares = 0;
  for (std::size_t i = 0; i < gram.rows; ++i) {
    for (const double value : gram.row(i)) squares += value * value;
  }
  return kRelativeError * std::sqrt(squares);
}

}  // namespace

Definiteness check_definiteness(MatrixView<const float> gram) {
  if (gram.rows == 0 || gram.rows != gram.cols) throw Error("a Gram matrix must be square, and not empty");
  const double least = least_eigenvalue(gram, std::vector<double>(gram.rows));
  const double least_centred = least_eigenvalue(gram, centring_shifts(gram));
  const double tolerance = rounding_tolerance(gram);
  return {.positive_definite = least >= -tolerance,
          .conditionally_positive_definite = least_centred >= -tolerance,
          .min_eigenvalue = least,
          .min_centred_eigenvalue = least_centred,
          .tolerance = tolerance};
}

}  // namespace svmtool
