#pragma once

#include <span>
#include <vector>

#include "features/feature_space.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// Whether `space` has both the network and other descriptors, and so a mix to choose.
bool is_mixed(const FeatureSpace& space);

/// A factor for each block of `part`. Each is divided by its root-mean-square pair distance on `rows`, or by its floor
/// if that is larger, so that all weigh the same in a squared distance. Beside a network, the other blocks share `mix`
/// of that, and the class token counts twice as much as each of the network's means. A lone block is left as it is.
std::vector<double> fit_block_weights(MatrixView<const float> features, std::span<const std::size_t> rows,
                                      const Subspace& part, double mix = kUsualMix);

/// The `rows` of `features`, cut down to the blocks of `part` and multiplied by their `weights`.
Matrix<float> weigh_blocks(MatrixView<const float> features, std::span<const std::size_t> rows, const Subspace& part,
                           std::span<const double> weights);

/// Throws a UsageError.
void require_valid_mix(double mix);

}  // namespace svmtool
