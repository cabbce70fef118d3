#pragma once

#include "base/progress.hpp"
#include "solvers/dual.hpp"
#include "solvers/kernel_rows.hpp"
#include "solvers/machine.hpp"

namespace svmtool {

/// Solves `dual` exactly without ever holding its Gram matrix. Each round takes a few hundred of the worst violators,
/// solves for them with all others fixed, and updates every residual from the kernel rows of those that moved.
/// `dual` may be any feasible point with true residuals. Returns false if the solver gave up before reaching
/// `tolerance`. It polls `progress` in each round.
bool solve_by_blocks(KernelRows& rows, Dual& dual, const Progress& progress, double tolerance = kTolerance);

}  // namespace svmtool
