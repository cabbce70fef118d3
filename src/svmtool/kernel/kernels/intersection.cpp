// K(x, y) = sum min(x_i, y_i), which is its measure. Positive definite on non-negative features.
#include "svmtool/kernel/kernel.hpp"

namespace svmtool {
namespace {

std::vector<Axis> default_grid(double /*unit*/) { return {}; }

void map(const KernelParameters& /*parameters*/, std::span<float> /*values*/) {}

}  // namespace

KernelType intersection_kernel() { return {"intersection", Measure::Intersection, default_grid, map}; }

}  // namespace svmtool
