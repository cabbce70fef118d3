#pragma once

#include <cstdint>
#include <span>

#include "base/views.hpp"
#include "kernel/kernel.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/vectors.hpp"

// Whole matrices of measures and kernel values, computed on all cores.
namespace svmtool {

/// The measure between every two of `rows`: n x n.
Matrix<float> measure_matrix(Measure measure, VectorsView rows);

/// Fills the first n columns of `gram` with the kernel between every two of the n `rows`.
void fill_gram(const Kernel& kernel, VectorsView rows, MatrixView<float> gram);

Matrix<float> gram_matrix(const Kernel& kernel, VectorsView rows);

/// The kernel between each of `rows` and each of `columns`.
Matrix<float> gram_matrix(const Kernel& kernel, VectorsView rows, VectorsView columns);

/// The length that is typical of `features`, which lets one grid fit data in any unit. For the two distances, it is
/// the median non-zero distance among 2,000 seeded samples; for the other measures, the root-mean-square norm.
/// Returns 1 instead of 0.
double data_unit(Measure measure, VectorsView features, std::uint64_t seed);

bool has_negative_value(VectorsView features);

/// The first of `kernels` that could take values on `features` that are too large for single precision; or null.
const Kernel* find_overflowing(std::span<const Kernel> kernels, VectorsView features);

}  // namespace svmtool
