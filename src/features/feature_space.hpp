#pragma once

#include <span>
#include <vector>

#include "svmtool/extractor.hpp"

namespace svmtool {

FeatureSpace table_space(std::size_t dimensions);

/// Some of the blocks of a wider space.
struct Subspace {
  FeatureSpace space;
  std::vector<std::size_t> offsets;  ///< The column of the wider space at which each block starts.
};

Subspace whole_space(const FeatureSpace& space);

/// Throws if `space` lacks one of the descriptors of `set`.
Subspace select_subspace(const FeatureSpace& space, const FeatureSet& set);

/// A subspace for each of `sets`, or the whole space if there are none.
std::vector<Subspace> select_subspaces(const FeatureSpace& space, std::span<const FeatureSet> sets);

}  // namespace svmtool
