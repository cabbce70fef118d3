// K(x, y) = tanh(gamma x.y + coef0). In general not even conditionally positive definite: the solver then finds a
// point that meets the optimality conditions, which need not be the only one.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) {
  const double gamma = 1 / (unit * unit);
  return {{Parameter::Gamma, gamma, powers_of_two(gamma, -4, -1, 1)}, {Parameter::Coef0, 0, {-1, 0}}};
}

void map(const KernelParameters& parameters, std::span<float> values) {
  vector_math::affine(values, parameters[Parameter::Gamma], parameters[Parameter::Coef0]);
  vector_math::tanh(values);
}

}  // namespace

KernelType sigmoid_kernel() { return {"sigmoid", Measure::Dot, default_grid, map}; }

}  // namespace svmtool
