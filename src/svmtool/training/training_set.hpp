#pragma once

#include <vector>

#include "svmtool/training/labelled_data.hpp"

namespace svmtool {

/// The rows that one model learns from, in its feature space. Nothing in here has seen any other row.
struct TrainingSet {
  TrainingSet(const LabelledData& all, Indices chosen_rows, const Subspace& part);

  const LabelledData& data;
  Indices rows;
  FeatureSpace space;
  std::vector<double> block_weights;
  Matrix<float> features;  ///< Weighted; one row for each of `rows`.
  std::vector<ClassId> labels;
};

}  // namespace svmtool
