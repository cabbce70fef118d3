// K(x, y) = -log(1 + (|x - y| / scale)^beta).
// Conditionally positive definite for 0 < beta <= 2, so the solver must keep its bias term.
#include "svmtool/kernel/kernel.hpp"
#include "svmtool/kernel/vector_math.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double unit) {
  return {{Parameter::Beta, 1, steps(0.25, 2, 0.25)}, {Parameter::Scale, unit, {unit}}};
}

void map(const KernelParameters& parameters, std::span<float> values) {
  const double scale = parameters[Parameter::Scale];
  vector_math::affine(values, 1 / (scale * scale));
  vector_math::power(values, parameters[Parameter::Beta] / 2);
  vector_math::negative_log1p(values);
}

}  // namespace

KernelType log_kernel() { return {"log", Measure::SquaredDistance, default_grid, map}; }

}  // namespace svmtool
