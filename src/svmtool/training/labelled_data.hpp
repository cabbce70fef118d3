#pragma once

#include <vector>

#include "svmtool/dataset/dataset.hpp"
#include "svmtool/dataset/labels.hpp"

namespace svmtool {

/// A data set with what learning needs to know of its samples. `dataset` must outlive it.
struct LabelledData {
  /// Throws if there is nothing to learn: one class, or samples that are all the same.
  explicit LabelledData(const Dataset& data);

  const Dataset& dataset;
  Labels labels;
  /// For each sample, the first one that it may never be parted from: by a shared group or identical pixels, directly
  /// or through others.
  Indices units;

  [[nodiscard]] std::size_t size() const { return labels.ids.size(); }
  [[nodiscard]] std::size_t class_count() const { return labels.classes.size(); }

  /// Throws unless each class has a sample for each of `folds` folds; 0 folds stands for training, which needs two.
  void require_class_sizes(std::size_t folds) const;
};

}  // namespace svmtool
