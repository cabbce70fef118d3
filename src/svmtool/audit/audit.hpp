// Finds the faults of a labelled set: samples that repeat one another, and labels that are probably wrong.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "svmtool/base/matrix.hpp"

namespace svmtool {

/// Samples that show the same thing.
struct DuplicateGroup {
  Indices samples;               ///< Two or more rows of the data, ascending.
  bool exact = false;            ///< All have the same content; otherwise some were resized or saved again.
  bool crosses_classes = false;  ///< They do not all have one label, so at least one label is wrong.
};

/// A sample that a model trained without it puts in another class.
struct SuspectLabel {
  std::size_t sample = 0;
  std::string suggested;
  double confidence = 0;         ///< The probability of `suggested`.
  double label_probability = 0;  ///< The probability of the label that the sample has.
};

struct Audit {
  std::vector<DuplicateGroup> duplicates;
  std::vector<SuspectLabel> suspects;  ///< Most suspect first.
};

}  // namespace svmtool
