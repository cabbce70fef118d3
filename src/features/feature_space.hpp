#pragma once

#include <span>
#include <vector>

#include "svmtool/extractor.hpp"
#include "svmtool/network.hpp"

namespace svmtool {

FeatureSpace table_space(std::size_t dimensions);

/// The side that stands for tiles of both sides: the larger, if they differ by a tenth at most; else 0.
int common_tile(int a, int b);

inline bool has_bands(const FeatureSpace& space) {
  return space.extractor && space.extractor->decode.keep == Keep::Bands;
}
inline bool has_only_bands(const FeatureSpace& space) { return has_bands(space) && space.blocks.size() == 1; }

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

/// What measuring pictures takes, apart from decoding them: for each thread, and in all with one thread.
std::size_t thread_bytes(const FeatureSpace& space);
std::size_t extraction_bytes(const FeatureSpace& space);

/// The weights as their file has them, and as they are packed for the products.
std::size_t network_bytes(const NetworkSettings& network);

inline const char* precision_name(Precision precision) { return precision == Precision::Float ? "float" : "int8"; }

inline const char* pages_name(Pages pages) {
  return pages == Pages::First ? "first" : pages == Pages::Declared ? "declared" : "channels";
}

/// Null if the space has none.
inline const NetworkSettings* network_of(const FeatureSpace& space) {
  return space.extractor && space.extractor->network ? &*space.extractor->network : nullptr;
}

}  // namespace svmtool
