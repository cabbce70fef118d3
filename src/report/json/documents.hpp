#pragma once

#include <string>

#include "report/text/cv_wording.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/report.hpp"

// Each result as one JSON object. Scripts rely on the keys: docs/commands.md lists them.
namespace svmtool {

std::string cv_json(const CvReport& report);
std::string eval_json(const Features& data, const Evaluation& result);
std::string audit_json(const Features& data, const Audit& audit);
std::string model_json(const Model& model);
std::string gram_json(const Features& data, const GramResult& result);

}  // namespace svmtool
