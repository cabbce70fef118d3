#pragma once

#include <span>
#include <vector>

#include "features/feature_space.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// A factor for each block of `part`, so that all weigh the same in a distance: 1 over the block's root-mean-square
/// pair distance on `rows`, or over its floor if that is larger. A block that stands alone is left as it is.
std::vector<double> fit_block_weights(MatrixView<const float> features, std::span<const std::size_t> rows,
                                      const Subspace& part);

/// The `rows` of `features`, cut down to the blocks of `part` and multiplied by their `weights`.
Matrix<float> weigh_blocks(MatrixView<const float> features, std::span<const std::size_t> rows, const Subspace& part,
                           std::span<const double> weights);

}  // namespace svmtool
