#include "features/weighting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "svmtool/error.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

double share_of(const Block& block, const FeatureSpace& space, double mix) {
  if (network_of(space) == nullptr) return 1;
  if (block.descriptor() != "network") return mix / static_cast<double>(space.descriptors().size() - 1);
  return (block.name == "network" ? 0.4 : 0.2) * (is_mixed(space) ? 1 - mix : 1);
}

}  // namespace

ColumnMoments column_moments(VectorsView features, std::span<const std::size_t> rows) {
  ColumnMoments moments{std::vector<double>(features.cols), std::vector<double>(features.cols)};
  std::vector<double>& means = moments.means;
  const auto count = static_cast<double>(rows.size());
  for (const std::size_t row : rows) features.for_each(row, [&](std::size_t j, float value) { means[j] += value; });
  for (double& mean : means) mean /= std::max(1.0, count);

  std::vector<double> zeros(features.cols, count);  // How often sparse rows leave out each column.
  for (const std::size_t row : rows) {
    features.for_each(row, [&](std::size_t j, float value) {
      moments.squares[j] += (value - means[j]) * (value - means[j]);
      --zeros[j];
    });
  }
  for (std::size_t j = 0; j < features.cols; ++j) moments.squares[j] += zeros[j] * means[j] * means[j];
  return moments;
}

Weighting fit_weighting(VectorsView features, std::span<const std::size_t> rows, const Subspace& part, double mix,
                        bool standardize) {
  const std::vector<Block>& blocks = part.space.blocks;
  Weighting weighting = no_weighting(part);
  const bool scales_columns = standardize || has_bands(part.space);
  if (blocks.size() == 1 && !scales_columns) return weighting;
  const ColumnMoments moments = column_moments(features, rows);
  const auto count = static_cast<double>(rows.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const bool standardized = standardize || blocks[b].name == "bands";
    double squares = 0;
    for (std::size_t j = part.offsets[b]; j < part.offsets[b] + blocks[b].size; ++j) {
      const double own = moments.squares[j];
      const double factor = !standardized ? 1 : own > 0 ? std::sqrt(count / own) : 0;
      squares += own * factor * factor;
      if (scales_columns) weighting.factors.push_back(factor);
      if (scales_columns && !features.is_sparse()) weighting.centres.push_back(standardized ? moments.means[j] : 0);
    }
    // The mean of |x - y|^2 over all pairs is twice the summed sample variance, so no pair need be visited.
    const double divisor = std::max(std::sqrt(2 * squares / std::max(1.0, count - 1)), blocks[b].spread_floor);
    if (divisor > 0 && blocks.size() > 1)
      weighting.blocks[b] = std::sqrt(share_of(blocks[b], part.space, mix)) / divisor;
  }
  return weighting;
}

Vectors Weighting::apply(VectorsView features, std::span<const std::size_t> rows, const Subspace& part) const {
  const auto weighted = [&](double value, std::size_t block, std::size_t column) {
    if (!centres.empty()) value -= centres[column];
    // A new sample may lie any number of deviations away.
    if (standardizes()) value = std::clamp(value * factors[column], -kMaxFeatureMagnitude, kMaxFeatureMagnitude);
    return static_cast<float>(value * blocks[block]);
  };
  if (features.is_sparse()) {  // A table, and so one block.
    Vectors out = centres.empty() ? Vectors::sparse(features.cols) : Vectors(0, features.cols);
    for (const std::size_t row : rows) {
      out.resize_rows(out.rows() + 1);
      for (std::size_t j = 0; j < centres.size(); ++j) out.put(j, weighted(0, 0, j));
      features.for_each(row, [&](std::size_t j, float value) { out.put(j, weighted(value, 0, j)); });
    }
    return out;
  }
  Matrix<float> out(rows.size(), part.space.dimensions());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t b = 0, first = 0; b < blocks.size(); first += part.space.blocks[b++].size) {
      const std::span<const float> values = features.row(rows[i]).subspan(part.offsets[b], part.space.blocks[b].size);
      if (standardizes()) {
        for (std::size_t j = 0; j < values.size(); ++j) out(i, first + j) = weighted(values[j], b, first + j);
      } else {  // `weighted` without its branches, so that the loop is vectorised.
        std::ranges::transform(values, &out(i, first),
                               [weight = blocks[b]](double value) { return static_cast<float>(value * weight); });
      }
    }
  }
  return out;
}

bool is_mixed(const FeatureSpace& space) { return network_of(space) != nullptr && space.descriptors().size() > 1; }

void require_valid_mix(double mix) {
  if (!(mix >= 0.001 && mix <= 0.999)) throw UsageError(fmt::format("`mix` must be from 0.001 to 0.999, not {}", mix));
}

}  // namespace svmtool
