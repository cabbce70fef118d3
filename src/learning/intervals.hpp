#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "document/json.hpp"
#include "learning/outcome.hpp"
#include "learning/task.hpp"

// How far a figure that was measured on a test set may be from the truth. The samples of one unit, such as a patient,
// tend to be right or wrong together, so only whole units count as independent.
namespace svmtool {

constexpr double kSignificance = 0.05;

/// The chance that Student's t with `degrees` of freedom is further from 0 than `t`.
double two_sided_p_value(double t, double degrees);

/// Wilson's interval for a share of `size` independent samples, out to `reach` standard errors. It holds for small
/// counts, and at 0 and 1.
Interval wilson_interval(double value, double size, double reach);

struct Observation {
  std::size_t unit = 0;
  double value = 0;
  double weight = 1;
};

struct GroupedMean {
  double mean = 0;
  double variance = 0;  ///< The variance of that mean, from the spread between units.
  std::size_t units = 0;
  double effective_units = 0;  ///< The effective number of units, (Σw)² / Σw².
  double least_step = 0;       ///< The smallest amount, other than 0, by which one unit changes the mean.

  /// The degrees of freedom. A few large units among many small ones give few.
  [[nodiscard]] double degrees() const { return std::max(1.0, effective_units - 1); }
};

GroupedMean grouped_mean(std::span<const Observation> parts);

/// What each sample adds to the error of `a` less that of `b`, which are outcomes of the same samples.
std::vector<Observation> paired_differences(const Task& task, std::span<const Outcome> a, std::span<const Outcome> b,
                                            std::span<const std::size_t> units);

struct PairedTest {
  std::optional<Interval> interval;
  double p_value = 1;
};

/// Whether a mean of paired differences is 0, by Student's t with a correction for continuity of one `least_step`. On
/// right and wrong answers without groups, that comes close to McNemar's exact test. The interval leaves out 0 just
/// when the test rejects it.
PairedTest paired_test(const GroupedMean& difference);

/// Pairs `values` with the groups of the samples of `outcomes`. `units` has an entry for each sample of the data.
std::vector<Observation> observations(std::span<const Outcome> outcomes, std::span<const double> values,
                                      std::span<const std::size_t> units);

/// Wilson's interval for a share, at the number of independent samples that would give the same variance. Where
/// nothing varies, as when all answers are right, each group counts once. `answers` is how many one sample can
/// hold, such as its number of labels.
std::optional<Interval> share_interval(double value, std::span<const Observation> parts, std::size_t answers = 1,
                                       double least_variance = 0);

/// The interval for the size of an error, which is positive and skewed. It is symmetric in the logarithm.
std::optional<Interval> size_interval(double value, std::span<const Observation> parts);

/// The interval of 1 - x, from that of x.
inline std::optional<Interval> complement(const std::optional<Interval>& interval) {
  return interval ? std::optional(Interval{1 - interval->high, 1 - interval->low}) : std::nullopt;
}

inline OrderedJson interval_json(const std::optional<Interval>& interval) {
  return interval ? OrderedJson::array({interval->low, interval->high}) : OrderedJson();
}

}  // namespace svmtool
