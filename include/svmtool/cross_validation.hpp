#pragma once

#include <memory>
#include <string>
#include <vector>

#include "svmtool/evaluation.hpp"
#include "svmtool/training.hpp"

// Nested, stratified cross-validation: the honest error of a way to train. Each outer fold does what `train` would do
// with its training part, so nothing that is fitted sees a held-out sample.
namespace svmtool {

struct MeanAndDeviation {
  double mean = 0;
  double deviation = 0;  ///< The sample standard deviation; 0 for a single value.
};

struct SVMTOOL_API CvOptions {
  TrainingOptions training{};
  std::size_t folds = 3;
  std::size_t repeats = 1;
  bool calibrated = false;  ///< Whether outcomes need their probabilities or intervals, which takes a little longer.
  bool curve = false;       ///< Whether each row gets its learning curve. Tuned features cannot have one.

  /// Throws a UsageError.
  void validate() const;
};

/// The budget `options.training.memory`, with the least that cross-validation and its report need.
SVMTOOL_API FeatureBudget cv_budget(const CvOptions& options);

/// The test error of models that learn from about so many samples.
struct CurvePoint {
  std::size_t samples = 0;
  double error = 0;
};

/// One row of the error table.
struct CvRow {
  std::string features;
  std::string kernel;
  MeanAndDeviation validation_error;  ///< The error that chose the parameters, over the folds.
  MeanAndDeviation test_error;
  Metrics metrics;                  ///< Over the held-out samples of all folds and repeats.
  std::vector<CurvePoint> curve{};  ///< From few samples to the whole training part of a fold, if it was asked for.
};

/// How the best row stands against the others, at the 5 % level after Holm's correction for their number.
struct Verdict {
  /// A paired test of the rows `a` and `b`.
  struct Comparison {
    std::size_t a = 0;
    std::size_t b = 0;
    double difference = 0;  ///< The test error of a, less that of b; the balanced error under class weights.
    double p_value = 1;     ///< Two-sided, and not adjusted for the other comparisons.
  };

  std::vector<Comparison> comparisons;  ///< Every pair of rows, with a < b.
  Indices beaten;                       ///< The rows that the best is really better than.
  Indices level;                        ///< The other rows, which are level with the best or ahead of it.
  Indices ahead;                        ///< The rows whose test error is really lower than the best's.

  [[nodiscard]] bool has_winner() const { return level.empty() && !beaten.empty(); }
};

struct CvFolds;

struct CvResult {
  CvOptions options;
  std::vector<std::string> classes;
  std::vector<CvRow> rows;  ///< By feature set, then by kernel. All rows have the same folds.
  std::size_t best = 0;     ///< The row with the least validation error.
  Verdict verdict;
  std::shared_ptr<const CvFolds> folds{};  ///< What `report` works from: every search, and every sample's answer.
};

SVMTOOL_API CvResult cross_validate(const Features& data, const CvOptions& options = {},
                                    Observer& observer = Observer::none());

}  // namespace svmtool
