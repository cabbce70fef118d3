// One kernel on one data set, with nothing searched and nothing trained: for looking at the kernel itself.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/kernel/definiteness.hpp"
#include "svmtool/kernel/grid.hpp"

namespace svmtool {

/// A kernel with the scale and the block weights that training would fit.
struct FixedKernel {
  Kernel kernel;
  FeatureSpace space;
  std::vector<double> block_weights;
  Matrix<float> features;  ///< The weighted rows of the data that it was fitted on.
};

/// Throws a UsageError unless there is just one choice of kernel, parameters and features. Any beta above 0 will do.
void require_single_choice(const KernelGrid& grid, std::span<const FeatureSet> sets);

/// Parameters that `grid` leaves out get their usual values. With no `sets`, all of the data's features are used.
FixedKernel fix_kernel(const Dataset& data, std::span<const FeatureSet> sets, const KernelGrid& grid,
                       std::uint64_t seed);

/// The weighted rows of other `data`, which is in the kernel's space. Throws if the kernel cannot take them.
Matrix<float> weigh_for(const FixedKernel& fixed, const Dataset& data);

struct KernelCheck {
  Definiteness definiteness;
  std::size_t samples = 0;  ///< How many rows were used.
};

/// Eigenvalues take time n^3, so a check uses a seeded sample of at most this many rows.
constexpr std::size_t kMostCheckedSamples = 1000;

KernelCheck check_kernel(const Kernel& kernel, MatrixView<const float> features, std::uint64_t seed);

}  // namespace svmtool
