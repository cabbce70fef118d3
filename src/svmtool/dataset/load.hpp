#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/form.hpp"
#include "svmtool/dataset/table_options.hpp"

namespace svmtool {

/// What the user asked of the features. Whatever is unset has its default, or the value stored in a feature file.
struct FeatureOptions {
  std::vector<FeatureSet> sets;
  std::optional<int> bins;
  std::optional<int> max_side;
  std::optional<std::uint64_t> max_pixels;
  std::optional<IntensityRange> range;

  [[nodiscard]] Extractor applied_to(Extractor extractor) const;

  /// The space of every descriptor that some set has; `rgb` if there are no sets.
  [[nodiscard]] FeatureSpace space() const;
};

struct LoadOptions {
  FeatureOptions features;
  std::optional<FeatureSpace> target;  ///< A model's space, which takes the place of `features.sets`.
  std::string labels_file;             ///< For a .npy matrix.
  bool strict = false;                 ///< An unreadable image is an error.
  std::optional<Shard> shard;
  FeatureBudget memory;
  std::vector<std::string> outputs;  ///< Files that will be written, and so must not be among the images.
};

/// Labelled samples from DATA in any of its forms: one path, or several .features files.
Dataset load_dataset(std::span<const std::string> paths, const LoadOptions& options, Observer& observer);

/// The vectors of a table, libsvm text, .npy or .features file, as they stand. Errors leave out the file's name.
Dataset read_vectors(const std::string& path, Form form, const TableOptions& options, Observer& observer);

}  // namespace svmtool
