// K(x, y) = x.y, which is its measure. Positive definite.
#include "svmtool/kernel/kernel.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double /*unit*/) { return {}; }

void map(const KernelParameters& /*parameters*/, std::span<float> /*values*/) {}

}  // namespace

KernelType linear_kernel() { return {"linear", Measure::Dot, default_grid, map}; }

}  // namespace svmtool
