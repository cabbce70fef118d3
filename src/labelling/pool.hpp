#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "related/related.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// The images to choose from, with all that can be known of them without labels. It never changes.
struct Pool {
  /// Only the rows in `random_order` are used.
  Pool(const Features& data, Indices random_order, std::uint64_t chosen_seed);

  Indices order;
  std::uint64_t seed;
  Vectors points;  ///< The weighted features, with a row for each sample of the data.
  Related related;
  Kernel kernel;
  std::vector<Indices> groups;  ///< Clusters of look-alikes, as `find_clusters` orders them.

  [[nodiscard]] std::size_t size() const { return points.rows(); }

  /// All the other rows, the nearest to `row` first.
  [[nodiscard]] Indices by_distance_from(std::size_t row) const;
};

/// What people have said of each row of a pool.
struct Annotations {
  std::vector<std::string> classes;  ///< The classes that have a labelled row, sorted by name.
  std::vector<std::optional<ClassId>> labels;
  std::vector<bool> excluded;  ///< Whether a row is skipped or its image is gone, so that it is not suggested.

  [[nodiscard]] bool is_open(std::size_t row) const { return !labels[row] && !excluded[row]; }
  [[nodiscard]] Indices labelled() const;
};

/// The labelled rows before the first open one in the pool's random order. That order knows nothing of the images, so
/// these are a random sample of them however they came to be labelled, and no record of that need be kept.
Indices random_sample(const Pool& pool, const Annotations& annotations);

}  // namespace svmtool
