#pragma once

#include <span>
#include <string>

#include "report/text/table.hpp"
#include "svmtool/evaluation.hpp"

namespace svmtool {

/// The matrix, with each class's recall beside it. With too many classes for that, the most frequent
/// confusions. `subject` starts the caption.
Table confusion_table(const Confusion& confusion, std::span<const std::string> classes, const std::string& subject);

/// Precision, recall, F1 and support. Percentages if `for_people`, else exact fractions.
Table per_class_table(const Confusion& confusion, std::span<const std::string> classes, bool for_people);
Table per_class_table(std::span<const ClassMetrics> all, std::span<const std::string> classes, bool for_people);

}  // namespace svmtool
