#pragma once

#include <span>
#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/base/statistics.hpp"
#include "svmtool/evaluation/confusion.hpp"
#include "svmtool/evaluation/outcome.hpp"
#include "svmtool/training/search.hpp"

namespace svmtool {

struct CvOptions {
  TrainingOptions training;
  std::size_t folds = 3;
  std::size_t repeats = 1;
  bool calibrated = false;  ///< Whether outcomes need their probabilities, which takes a little longer.

  /// Throws a UsageError.
  void validate() const;
};

/// One outer fold: the search on its training part, and what the resulting model made of its held-out part.
struct FoldResult {
  std::size_t repeat = 0;
  std::size_t fold = 0;
  Search search;
  std::vector<Outcome> outcomes;
  double test_error = 0;
  bool converged = true;
};

/// One row of the error table.
struct CvRow {
  std::string features;
  const KernelType* kernel = nullptr;
  std::vector<FoldResult> folds;  ///< By repeat, then by fold.
  MeanAndDeviation validation_error;
  MeanAndDeviation test_error;
  Confusion confusion;  ///< Summed over the repeats.

  /// Those of all its folds.
  [[nodiscard]] std::vector<Outcome> outcomes() const;
};

struct CvResult {
  std::vector<std::string> classes;
  std::vector<CvRow> rows;      ///< By feature set, then by kernel. All have the same folds.
  std::size_t best = 0;         ///< The row with the least validation error.
  bool by_blocks = false;       ///< The sets were too large for libsvm.
  bool sampled_search = false;  ///< The searches used a sample of their training parts.
};

/// Nested, stratified cross-validation. Each outer fold does what `train_model` would do with its training part, so
/// nothing that is fitted sees a held-out sample. With no `sets`, all of the data's features are used.
CvResult cross_validate(const LabelledData& data, std::span<const FeatureSet> sets, CvOptions options,
                        Observer& observer);

}  // namespace svmtool
