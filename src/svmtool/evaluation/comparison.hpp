#pragma once

#include <vector>

#include "svmtool/evaluation/cross_validation.hpp"

namespace svmtool {

constexpr double kSignificance = 0.05;

/// A paired test of two rows of the error table.
struct Comparison {
  std::size_t a = 0;
  std::size_t b = 0;
  double difference = 0;  ///< The test error of a, less that of b; the balanced error under class weights.
  double p_value = 1;     ///< Two-sided, and not adjusted for the other comparisons.
};

/// How the best row stands against the others, at kSignificance after Holm's correction for their number.
struct Verdict {
  std::vector<Comparison> comparisons;  ///< Every pair of rows, with a < b.
  Indices beaten;                       ///< The rows that the best is really better than.
  Indices level;                        ///< The rest: level with it, or ahead.
  Indices ahead;                        ///< Those whose test error is really lower.

  [[nodiscard]] bool has_winner() const { return level.empty() && !beaten.empty(); }
};

/// The corrected resampled t-test of Nadeau and Bengio (Machine Learning 52, 2003). Folds share training samples, so
/// the variance of the mean difference is taken as s^2 (1 / (folds x repeats) + 1 / (folds - 1)), where s^2 is the
/// variance of one fold's difference. Three folds say little about s^2, so it is the larger of what the folds show and
/// what the paired mistakes within them imply, with each unit of samples as one observation.
Verdict compare_rows(const CvResult& result, const LabelledData& data, const CvOptions& options);

/// The chance that Student's t with `degrees` of freedom is further from 0 than `t`.
double two_sided_p_value(double t, double degrees);

}  // namespace svmtool
