#pragma once

#include <cstddef>

#include "svmtool/base/matrix.hpp"

namespace svmtool {

/// Counts of samples. Rows are true classes, and columns are predicted ones.
using Confusion = Matrix<std::size_t>;

/// A ratio with nothing in its denominator is 0.
struct ClassMetrics {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  std::size_t support = 0;  ///< Samples that truly are of the class.
};

ClassMetrics class_metrics(const Confusion& confusion, std::size_t label);

double error_of(const Confusion& confusion);

/// The mean recall of the classes that have samples.
double balanced_accuracy(const Confusion& confusion);

}  // namespace svmtool
