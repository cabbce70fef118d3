// K(x, y) = -(|x - y| / scale)^beta.
// Conditionally positive definite for 0 < beta <= 2, so the solver must keep its bias term.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) {
  // beta = 2 is the linear kernel, whose Gram matrix has low rank and makes the solver crawl at large C.
  return {{Parameter::Beta, 1, steps(0.25, 1.75, 0.25)}, {Parameter::Scale, unit, {unit}}};
}

void map(const KernelParameters& parameters, std::span<float> values) {
  const double scale = parameters[Parameter::Scale];
  vector_math::affine(values, 1 / (scale * scale));
  vector_math::power(values, parameters[Parameter::Beta] / 2);
  vector_math::affine(values, -1);
}

}  // namespace

KernelType power_kernel() { return {"power", Measure::SquaredDistance, default_grid, map}; }

}  // namespace svmtool
