#pragma once

#include <compare>
#include <string>
#include <vector>

#include "svmtool/cross_validation.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// Samples that show the same thing.
struct DuplicateGroup {
  Indices samples;               ///< Two or more rows of the data, ascending.
  bool exact = false;            ///< All have the same content; otherwise some are altered copies.
  bool crosses_classes = false;  ///< They do not all have one label, so at least one label is wrong.
};

/// A sample that a model trained without it confidently puts in another class.
struct SuspectLabel {
  std::size_t sample = 0;
  std::string suggested;
  double confidence = 0;         ///< The probability of `suggested`.
  double label_probability = 0;  ///< The probability of the label that the sample has.

  /// The least probable label comes first.
  std::partial_ordering operator<=>(const SuspectLabel& other) const {
    return std::pair(label_probability, sample) <=> std::pair(other.label_probability, other.sample);
  }
};

/// A property of the images that should not predict their class, but does.
struct Shortcut {
  std::string source;   ///< "borders", "sizes" or "formats".
  double accuracy = 0;  ///< The balanced accuracy of predicting the class from that property alone.
  double chance = 0;    ///< The balanced accuracy of guessing.
};

struct Audit {
  std::vector<DuplicateGroup> duplicates;
  std::vector<SuspectLabel> suspects;  ///< Most suspect first.
  std::string why_unjudged;            ///< Why the labels could not be judged. Empty if they were.
  std::vector<Shortcut> shortcuts{};
};

/// Lists the duplicates and the shortcuts in `data`, and judges its labels by cross-validation. Of several kernels or
/// feature sets, the one with the least validation error judges. Data that cannot be cross-validated gets a warning and
/// no suspects. It needs the memory of `cv_budget`.
SVMTOOL_API Audit audit(const Features& data, const CvOptions& options = {}, Observer& observer = Observer::none());

}  // namespace svmtool
