#pragma once

#include <string>
#include <vector>

#include "svmtool/evaluation/model_evaluation.hpp"
#include "svmtool/report/table.hpp"

namespace svmtool {

/// Everything that is said about one evaluation of a model.
struct EvalReport {
  const Dataset& data;
  Evaluation evaluation;
};

/// The whole output, in any format but JSON.
std::string eval_text(const EvalReport& report, Format format);

std::string eval_json(const EvalReport& report);

/// The scores, and what they rest on, in a few sentences.
std::string eval_summary(const EvalReport& report);

/// What each threshold of confidence and of novelty would do.
Table threshold_table(const Evaluation& evaluation);

}  // namespace svmtool
