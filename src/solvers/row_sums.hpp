#pragma once

#include <span>

namespace svmtool {

/// For each j from `first` to before `last`, subtracts weights[i] rows[i][j] from sums[j], in the order of i and in
/// double precision.
void subtract_rows(std::span<const float* const> rows, std::span<const double> weights, std::size_t first,
                   std::size_t last, double* sums);

}  // namespace svmtool
