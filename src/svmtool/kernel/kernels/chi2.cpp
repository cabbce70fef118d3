// K(x, y) = exp(-gamma sum (x_i - y_i)^2 / (x_i + y_i)). Positive definite on non-negative features.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) {
  const double gamma = 1 / (unit * unit);
  return {{Parameter::Gamma, gamma, powers_of_two(gamma, -4, 2, 1)}};
}

void map(const KernelParameters& parameters, std::span<float> values) {
  vector_math::decay(values, parameters[Parameter::Gamma]);
}

}  // namespace

KernelType chi2_kernel() { return {"chi2", Measure::ChiSquared, default_grid, map}; }

}  // namespace svmtool
