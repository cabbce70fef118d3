#pragma once

#include <string>

#include "report/text/cv_wording.hpp"
#include "report/text/table.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/model.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

// Each result as sentences and tables.
namespace svmtool {

/// These two take any format that `render` does.
std::string cv_text(const CvReport& report, Format format);
std::string eval_text(const Features& data, const Evaluation& result, Format format);
/// Long lists are cut short, and say so.
std::string audit_text(const Features& data, const Audit& audit);
std::string model_text(const Model& model);
std::string training_text(const Trained& trained, const Features& data);
std::string training_text(const TrainedOnGoodParts& trained);
std::string gram_text(const Features& data, const GramResult& result);
std::string boundary_text(const Features& points, const DecisionMaps& plane);

// Parts that the pages and JSON show too.

std::size_t training_samples(const Model& model);
/// The error table, without a caption.
Table cv_error_table(const CvReport& report);
/// Its errors alone, unrounded.
Table error_numbers(const CvResult& result);
/// The scores, and what they rest on, in a few sentences.
std::string eval_summary(const Features& data, const Evaluation& result);
/// What each threshold of confidence and of novelty would do.
Table threshold_table(const Evaluation& evaluation);

}  // namespace svmtool
