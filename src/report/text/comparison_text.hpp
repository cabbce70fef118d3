#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/text/table.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"

// One model against another, in words. Each `result` here has a comparison.
namespace svmtool {

/// "better", "worse" or "undecided".
const char* verdict_word(const ModelComparison& comparison);

/// Whether the model is really better than the other, and by how much. `noun` is "image" or "sample".
std::string comparison_verdict(const Evaluation& result, const char* noun);

/// A sample that was fixed or broken.
struct ChangedAnswer {
  std::size_t sample = 0;
  std::string truth;
  std::string before;  ///< The other model's answer.
  std::string after;
};

/// Of `rows`, which are those that were fixed, or broken.
std::vector<ChangedAnswer> changed_answers(const Evaluation& result, std::span<const Sample> samples,
                                           std::span<const std::size_t> rows);

/// The verdict, and the first few that were fixed and broken, to stand before the rest of a report; as CSV, its figures
/// in one row. Empty if `result` has no comparison.
std::string comparison_text(const Evaluation& result, std::span<const Sample> samples, const char* noun, Format format);

}  // namespace svmtool
