#pragma once

#include <optional>
#include <span>

#include "features/weighting.hpp"
#include "learning/grid_point.hpp"
#include "learning/targets.hpp"

// The ways to scale columns that come in their own units, as those of tables and bands do.
namespace svmtool {

/// The scaling that is used unless the search finds a better one.
inline ColumnScaling usual_scaling(const TrainingOptions& options) {
  return options.standardize.value_or(false) ? ColumnScaling::Standardized : ColumnScaling::Usual;
}

/// Whether the largest value is over a thousand times the next, as a code for a missing value or a typing error is.
bool has_lone_giant(const Features& data);

/// Whether the search may choose the scaling of `space`. It may not if the user has settled that: by `standardize`, by
/// a kernel parameter in the columns' units, or by leaving nothing to search.
bool searches_scaling(const FeatureSpace& space, const TrainingOptions& options);

/// The scaling that is worth trying against the usual one on `rows`, where the search may choose.
std::optional<ColumnScaling> rival_scaling(const Features& data, std::span<const std::size_t> rows,
                                           const FeatureSpace& space, const KernelGrid& grid);

/// `fit_weighting` with any `scaling`. The `targets` are those of `rows`.
Weighting fit_scaled_weighting(VectorsView features, std::span<const std::size_t> rows, const Subspace& part,
                               double mix, ColumnScaling scaling, const Targets& targets);

}  // namespace svmtool
