// Finds the faults of a labelled set: samples that repeat one another, and labels that are probably wrong.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "svmtool/base/matrix.hpp"
#include "svmtool/evaluation/cross_validation.hpp"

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
  std::string why_unjudged;            ///< Why the labels could not be judged. Empty if they were.
};

/// Lists the duplicates in `data`, and judges its labels by cross-validation. Data that cannot be cross-validated gets
/// a warning and no suspects. With no `sets`, all of the data's features are used.
Audit audit_dataset(const Dataset& data, std::span<const FeatureSet> sets, const CvOptions& options,
                    Observer& observer);

}  // namespace svmtool
