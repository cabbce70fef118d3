#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/statistics.hpp"
#include "document/json.hpp"
#include "document/table.hpp"
#include "learning/outcome.hpp"

// How well classes agree with the truth. Several labels share the counts, the precision and the recall.
namespace svmtool {

/// Counts of samples. Rows are true classes, and columns are predicted ones.
using Confusion = Matrix<std::size_t>;

/// The confusion matrix, without the samples of classes that the model does not know.
Confusion confusion_of(const Trial& trial);
double error_of(const Confusion& confusion);
/// The mean recall of the classes that have samples.
double balanced_accuracy(const Confusion& confusion);

/// For each class or label: how many samples have it, how often it was predicted, and how often rightly.
struct ClassCounts {
  Indices sizes;
  Indices predicted;
  Indices right;

  /// A ratio with nothing in its denominator is 0.
  [[nodiscard]] double precision(std::size_t c) const { return share(right[c], predicted[c]); }
  [[nodiscard]] double recall(std::size_t c) const { return share(right[c], sizes[c]); }
  [[nodiscard]] double f1(std::size_t c) const { return share(2 * right[c], predicted[c] + sizes[c]); }
  /// How many classes have samples.
  [[nodiscard]] std::size_t present() const { return sizes.size() - std::ranges::count(sizes, 0); }

  /// A row for each class: with every digit for CSV, or in percent for people.
  [[nodiscard]] Table table(std::span<const std::string> classes, bool for_people) const;
  [[nodiscard]] OrderedJson json(std::span<const std::string> classes) const;
};

ClassCounts count_classes(const Confusion& confusion);

/// A low error can hide a useless model. This warns of classes that are never predicted, and of an error that always
/// naming the largest class would match. A class with fewer than `least_size` samples may go unpredicted.
void warn_of_idle_model(const ClassCounts& counts, std::span<const std::string> classes, bool balanced,
                        Observer& observer, std::size_t least_size = 1);

/// The classes or labels of the data that the model does not know, with their sizes.
using UnknownClasses = std::map<std::string, std::size_t>;

UnknownClasses unknown_classes(const Features& data, const Trial& trial);
void warn_of_unknown(const UnknownClasses& unknown, std::string_view fate, Observer& observer);
OrderedJson unknown_json(const UnknownClasses& unknown);

/// Intervals at 95 %. Each is unset if it would rest on fewer than two groups.
struct ClassIntervals {
  std::optional<Interval> error;
  std::optional<Interval> balanced_error;         ///< Around 1 - the balanced accuracy.
  std::vector<std::optional<Interval>> by_class;  ///< Around 1 - the recall of each class.
};

ClassIntervals class_intervals(const ModelTest& test);

}  // namespace svmtool
