#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/features/feature_set.hpp"
#include "svmtool/image/decode_options.hpp"

namespace svmtool {

/// The settings by which a file becomes a feature vector.
struct Extractor {
  int bins = kDefaultBins;
  DecodeOptions decode;
};

/// What the columns of a feature matrix mean.
struct FeatureSpace {
  std::string name;                        ///< "rgb", "rich"; "table" for data that are not images.
  std::vector<Block> blocks;               ///< One for each descriptor; a table is a single block.
  std::optional<Extractor> extractor;      ///< Set if images can be put into this space.
  std::vector<std::string> columns;        ///< A table's column names, if it has any.
  std::optional<std::size_t> first_index;  ///< For libsvm text: the index of the first column, 0 or 1.

  [[nodiscard]] std::size_t dimensions() const { return total_size(blocks); }
  [[nodiscard]] std::vector<std::string> block_names() const;
};

FeatureSpace image_space(const FeatureSet& set, const Extractor& extractor);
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
