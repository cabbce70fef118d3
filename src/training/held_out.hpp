#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "data/labels.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// The decision values of samples that the deciding machines had not seen.
struct HeldOutScores {
  Matrix<double> scores;        ///< samples x classes
  std::vector<ClassId> labels;  ///< Their classes, if that is the task.
  Indices samples{};            ///< Their positions in the training set.
};

/// A weight for each sample, with a mean of 1. If `balanced`, every class that is present has the same total.
inline std::vector<double> sample_weights(std::span<const ClassId> labels, std::size_t class_count, bool balanced) {
  std::vector<double> weights(labels.size(), 1);
  if (!balanced) return weights;
  const std::vector<std::size_t> sizes = class_sizes(labels, class_count);
  const std::size_t present = class_count - std::ranges::count(sizes, 0);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    weights[i] = static_cast<double>(labels.size()) / static_cast<double>(present * sizes[labels[i]]);
  }
  return weights;
}

}  // namespace svmtool
