#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "data/labels.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

/// The decision values of samples that the deciding machines had not seen.
struct HeldOutScores {
  Matrix<double> scores;  ///< samples x classes
  std::vector<ClassId> labels;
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

/// Of an error rate that was measured on `samples`.
inline double standard_error(double rate, std::size_t samples) {
  return std::sqrt(rate * (1 - rate) / static_cast<double>(samples));
}

/// The share of `predicted` that is wrong; if `balanced`, the mean of that share over the classes.
inline double error_rate(std::span<const ClassId> labels, std::span<const ClassId> predicted, std::size_t class_count,
                         bool balanced) {
  // Counting first makes equal errors exactly equal, so that ties are seen.
  const std::vector<std::size_t> sizes = class_sizes(labels, class_count);
  std::vector<double> wrong(class_count);
  for (std::size_t i = 0; i < labels.size(); ++i) wrong[labels[i]] += labels[i] != predicted[i] ? 1 : 0;
  double sum = 0;
  for (std::size_t c = 0; c < class_count; ++c)
    sum += balanced && sizes[c] > 0 ? wrong[c] / static_cast<double>(sizes[c]) : wrong[c];
  return sum / static_cast<double>(balanced ? class_count - std::ranges::count(sizes, 0) : labels.size());
}

}  // namespace svmtool
