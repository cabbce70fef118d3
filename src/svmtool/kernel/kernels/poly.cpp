// K(x, y) = (gamma x.y + coef0)^degree. Positive definite for coef0 >= 0.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) {
  const double gamma = 1 / (unit * unit);
  return {{Parameter::Gamma, gamma, powers_of_two(gamma, -3, 0, 1)},
          {Parameter::Degree, 3, {2, 3}},
          {Parameter::Coef0, 1, {1}}};
}

void map(const KernelParameters& parameters, std::span<float> values) {
  vector_math::affine(values, parameters[Parameter::Gamma], parameters[Parameter::Coef0]);
  vector_math::whole_power(values, static_cast<unsigned>(parameters[Parameter::Degree]));
}

}  // namespace

KernelType poly_kernel() { return {"poly", Measure::Dot, default_grid, map}; }

}  // namespace svmtool
