#include "features/steps/log_covariance.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

namespace svmtool {
namespace {

constexpr double kLeastVariance = 40;

/// Fills the lower triangle. The sums are exact, so n sum(xy) - sum(x) sum(y) loses nothing to cancellation.
Eigen::MatrixXd covariance_matrix(std::span<const Samples> variables) {
  const auto size = static_cast<Eigen::Index>(variables.size());
  const auto n = static_cast<std::int64_t>(variables.front().size());
  const Samples ones(n, 1);
  std::vector<std::int64_t> sums(size);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    sums[i] = sum_of_products(variables[i], ones);
    for (Eigen::Index j = 0; j <= i; ++j) {
      const std::int64_t scaled = n * sum_of_products(variables[i], variables[j]) - sums[i] * sums[j];
      covariance(i, j) = static_cast<double>(scaled) / static_cast<double>(n * n);
    }
  }
  return covariance;
}

/// The eigensolver's last bits depend on the processor and the maths library. Rounding to 2^-16 drops them.
double rounded(double value) { return std::floor(value * 0x1p16 + 0.5) * 0x1p-16; }

}  // namespace

std::vector<double> log_covariance(std::span<const Samples> variables) {
  // With C = V diag(w) V', the logarithm is V diag(log(1 + w / r)) V'.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance_matrix(variables));
  const Eigen::MatrixXd& vectors = solver.eigenvectors();
  const Eigen::VectorXd logs = (solver.eigenvalues().array() / kLeastVariance).log1p();
  const Eigen::MatrixXd scaled = vectors * logs.asDiagonal();

  std::vector<double> triangle;
  triangle.reserve(triangle_size(variables.size()));
  for (Eigen::Index i = 0; i < vectors.rows(); ++i) {
    for (Eigen::Index j = i; j < vectors.rows(); ++j) {
      triangle.push_back(rounded(scaled.row(i).dot(vectors.row(j)) * (i == j ? 1 : std::numbers::sqrt2)));
    }
  }
  return triangle;
}

}  // namespace svmtool
