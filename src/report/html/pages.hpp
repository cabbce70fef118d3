#pragma once

#include <string>

#include "report/html/mustache.hpp"
#include "report/text/cv_wording.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"

// Each result as a page. The code gathers the values, and a template in templates/ lays them out.
namespace svmtool {

std::string cv_html(const CvReport& report);
std::string eval_html(const Features& data, const Evaluation& result);
std::string inspection_html(const Inspection& result);
std::string audit_html(const Features& data, const Audit& audit);

/// For templates/comparison.html. It has no members if `result` has no comparison.
View comparison_view(const Evaluation& result, const Features& data);

}  // namespace svmtool
