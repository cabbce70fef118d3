#pragma once

#include <vector>

#include "learning/training_set.hpp"
#include "svmtool/cross_validation.hpp"

// Everything that a cross-validation found, of which a CvResult shows the outline.
namespace svmtool {

/// One outer fold: the search on its training part, and the error of the resulting model on its held-out part.
struct FoldResult {
  Search search;
  double test_error = 0;
  bool converged = true;
  std::string features{};  ///< What "auto" chose, or else the name of the row's own set.
  std::optional<TuningRecord> tuning{};
  std::size_t samples = 0;  ///< The size of the training part.
  /// For each halving of the training part: how many samples were left, and the answers of a model from those.
  std::vector<std::pair<std::size_t, std::vector<Outcome>>> halved{};
};

/// One row of the error table. Its folds and its outcomes go by repeat, and then by fold.
struct CvTrial : Trial {
  std::vector<FoldResult> folds{};

  [[nodiscard]] const KernelType& kernel() const { return *folds.front().search.chosen().kernel.type; }
};

struct CvFolds {
  std::vector<CvTrial> rows;
  Grouping grouping{};
  Indices units{};              ///< For each sample, its group of related samples.
  bool by_blocks = false;       ///< The sets were too large for libsvm.
  bool sampled_search = false;  ///< The searches used a sample of their training parts.
};

/// Compares the rows by a variant of the corrected resampled t-test of Nadeau and Bengio (Machine Learning 52, 2003).
/// Folds share training samples, so the variance of the mean difference is taken as
///   s^2 (1 / (folds x repeats) + 1 / (folds - 1)),
/// where s^2 is the variance of one fold's difference. They take s^2 and the degrees of freedom from the folds, but
/// three folds say little. Here s^2 is the larger of what the folds show and what the paired mistakes within them
/// imply, with each unit of samples as one observation, and the degrees of freedom are those of the units.
/// tests/evaluation/verdict_test.cpp measures how often that names a winner among equals.
Verdict compare_rows(const CvResult& result, const LabelledData& data);

}  // namespace svmtool
