#pragma once

#include "svmtool/svm/dual.hpp"
#include "svmtool/svm/kernel_rows.hpp"

namespace svmtool {

/// Solves `dual` exactly without ever holding its Gram matrix. Each round takes a few hundred of the worst violators,
/// solves for them with all others fixed, and updates every residual from the kernel rows of those that moved.
/// `dual` may be any feasible point with true residuals. False if the solver gave up before reaching `tolerance`.
bool solve_by_blocks(KernelRows& rows, Dual& dual, double tolerance = kTolerance);

}  // namespace svmtool
