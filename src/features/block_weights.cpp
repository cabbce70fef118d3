#include "features/block_weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "features/feature_space.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

/// The mean of |x - y|^2 over all pairs is twice the summed sample variance, so no pair need be visited.
double rms_pair_distance(MatrixView<const float> block, std::span<const std::size_t> rows) {
  if (rows.size() < 2) return 0;
  const auto count = static_cast<double>(rows.size());
  std::vector<double> means(block.cols);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < block.cols; ++j) means[j] += block(row, j);
  }
  for (double& mean : means) mean /= count;
  std::vector<double> squares(block.cols);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < block.cols; ++j) squares[j] += (block(row, j) - means[j]) * (block(row, j) - means[j]);
  }
  return std::sqrt(2 * std::accumulate(squares.begin(), squares.end(), 0.0) / (count - 1));
}

double share_of(const Block& block, const FeatureSpace& space, double mix) {
  if (network_of(space) == nullptr) return 1;
  if (block.descriptor() != "network") return mix / static_cast<double>(space.descriptors().size() - 1);
  return (block.name == "network" ? 0.4 : 0.2) * (is_mixed(space) ? 1 - mix : 1);
}

}  // namespace

std::vector<double> fit_block_weights(MatrixView<const float> features, std::span<const std::size_t> rows,
                                      const Subspace& part, double mix) {
  const std::vector<Block>& blocks = part.space.blocks;
  std::vector<double> weights(blocks.size(), 1);
  if (blocks.size() == 1) return weights;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const double spread = rms_pair_distance(features.col_range(part.offsets[b], blocks[b].size), rows);
    const double divisor = std::max(spread, blocks[b].spread_floor);
    if (divisor > 0) weights[b] = std::sqrt(share_of(blocks[b], part.space, mix)) / divisor;
  }
  return weights;
}

Matrix<float> weigh_blocks(MatrixView<const float> features, std::span<const std::size_t> rows, const Subspace& part,
                           std::span<const double> weights) {
  Matrix<float> weighted(rows.size(), part.space.dimensions());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    float* out = weighted.row(i).data();
    for (std::size_t b = 0; b < weights.size(); ++b) {
      for (const float value : features.row(rows[i]).subspan(part.offsets[b], part.space.blocks[b].size)) {
        *out++ = static_cast<float>(value * weights[b]);
      }
    }
  }
  return weighted;
}

bool is_mixed(const FeatureSpace& space) { return network_of(space) != nullptr && space.descriptors().size() > 1; }

void require_valid_mix(double mix) {
  if (!(mix >= 0.001 && mix <= 0.999)) throw UsageError(fmt::format("`mix` must be from 0.001 to 0.999, not {}", mix));
}

}  // namespace svmtool
