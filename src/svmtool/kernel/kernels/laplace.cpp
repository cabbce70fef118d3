// K(x, y) = exp(-|x - y| / sigma). Positive definite.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) { return {{Parameter::Sigma, unit, powers_of_two(unit, -2, 5, 1)}}; }

void map(const KernelParameters& parameters, std::span<float> values) {
  vector_math::sqrt(values);
  vector_math::decay(values, 1 / parameters[Parameter::Sigma]);
}

}  // namespace

KernelType laplace_kernel() { return {"laplace", Measure::SquaredDistance, default_grid, map}; }

}  // namespace svmtool
