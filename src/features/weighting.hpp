#pragma once

#include <span>
#include <vector>

#include "base/views.hpp"
#include "features/feature_space.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// Whether `space` has both the network and other descriptors, and so a mix to choose.
bool is_mixed(const FeatureSpace& space);

/// The mean and the spread of each column, over some rows.
struct ColumnMoments {
  std::vector<double> means;
  std::vector<double> squares;  ///< The sums of squared deviations from the means.
};

ColumnMoments column_moments(VectorsView features, std::span<const std::size_t> rows);

/// What is fitted on training samples, and done to any vector before a kernel sees it:
/// x -> (x - centre of its column) * factor of its column * weight of its block.
struct Weighting {
  std::vector<double> blocks;
  std::vector<double> factors{};  ///< Empty unless the columns are standardised.
  std::vector<double> centres{};  ///< Empty if `factors` is, and for sparse data, whose zeros must stay zeros.

  [[nodiscard]] bool standardizes() const { return !factors.empty(); }

  /// The `rows` of `features`, cut down to the blocks of `part`.
  [[nodiscard]] Vectors apply(VectorsView features, std::span<const std::size_t> rows, const Subspace& part) const;
};

/// Each block is divided by its root-mean-square pair distance on `rows`, or by its floor if that is larger, so that
/// all weigh the same in a squared distance. Beside a network, the other blocks get the share `mix`, and the class
/// token counts twice as much as each of the network's means. A lone block is left as it is.
///
/// If `standardize`, each column first gets the mean 0 and the deviation 1. A constant column then counts for
/// nothing. The columns of `bands`, which are in any units, are always standardised.
Weighting fit_weighting(VectorsView features, std::span<const std::size_t> rows, const Subspace& part,
                        double mix = kUsualMix, bool standardize = false);

/// The weighting that changes nothing.
inline Weighting no_weighting(const Subspace& part) { return {std::vector<double>(part.offsets.size(), 1)}; }

/// Throws a UsageError if `mix` is out of range.
void require_valid_mix(double mix);

}  // namespace svmtool
