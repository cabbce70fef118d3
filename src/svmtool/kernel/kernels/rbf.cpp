// K(x, y) = exp(-|x - y|^2 / (2 sigma^2)). Positive definite.
#include <cmath>

#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) { return {{Parameter::Sigma, unit, powers_of_two(unit, -2, 1.5, 0.5)}}; }

void map(const KernelParameters& parameters, std::span<float> values) {
  const double sigma = parameters[Parameter::Sigma];
  vector_math::decay(values, 1 / (2 * sigma * sigma));
}

double sigma_from_gamma(double gamma) { return std::sqrt(0.5 / gamma); }

}  // namespace

KernelType rbf_kernel() {
  return {"rbf", Measure::SquaredDistance, default_grid, map,
          Alias{Parameter::Gamma, Parameter::Sigma, sigma_from_gamma}};
}

}  // namespace svmtool
