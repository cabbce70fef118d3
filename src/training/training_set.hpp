#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/labels.hpp"
#include "features/feature_space.hpp"
#include "features/weighting.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/vectors.hpp"

namespace svmtool {

/// For each sample, the first one that it may never be parted from: by a shared group or, if it `has_copies`, equal
/// content; directly or through others.
Indices find_units(std::span<const Sample> samples, bool has_copies);

/// A data set with what learning needs to know of its samples. `features` must outlive it.
struct LabelledData {
  /// Throws if there is nothing to learn: one class, or samples that are all the same.
  explicit LabelledData(const Features& data);

  const Features& features;
  Labels labels;
  Indices units;  ///< See `find_units`.

  [[nodiscard]] std::size_t size() const { return labels.ids.size(); }
  [[nodiscard]] std::size_t class_count() const { return labels.classes.size(); }

  /// Throws unless each class has a sample for each of `folds` folds; 0 folds stands for training, which needs two.
  void require_class_sizes(std::size_t folds) const;
};

/// The rows that one model learns from, in its feature space. Nothing in here has seen any other row.
struct TrainingSet {
  TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& part, double chosen_mix, bool standardize);

  const LabelledData& data;
  Indices rows;
  FeatureSpace space;
  std::optional<double> mix;
  Weighting weighting;
  Vectors features;  ///< Weighted; one row for each of `rows`.
  std::vector<ClassId> labels;
};

}  // namespace svmtool
