#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace svmtool {

/// One class against the others.
struct BinaryProblem {
  std::vector<std::int8_t> signs;  ///< y: +1 or -1 for each sample.
  double positive_weight = 1;      ///< C is multiplied by these.
  double negative_weight = 1;
};

/// A trained two-class machine: f(x) = sum of coefficients[i] K(x, sample support[i]), plus bias.
struct Machine {
  std::vector<std::uint32_t> support;
  std::vector<double> coefficients;  ///< y alpha
  double bias = 0;
  bool converged = true;

  /// `kernel_values` holds K(x, sample) for every sample that `support` can name.
  [[nodiscard]] double decision(std::span<const float> kernel_values) const {
    double sum = 0;
    for (std::size_t i = 0; i < support.size(); ++i) sum += coefficients[i] * kernel_values[support[i]];
    return sum + bias;
  }
};

/// How far the optimality conditions may be violated at the end of training; libsvm's default.
constexpr double kTolerance = 1e-3;

}  // namespace svmtool
