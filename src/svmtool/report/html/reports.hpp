#pragma once

#include <string>
#include <vector>

#include "svmtool/audit/audit.hpp"
#include "svmtool/report/cv_report.hpp"
#include "svmtool/report/eval_report.hpp"

// Each report is one HTML page of under 10 MB that needs no other file, no network and no scripts. The images that it
// shows are read again from their paths.
namespace svmtool {

/// Without `CvOptions::calibrated`, mistakes are not ranked and there is no reliability curve.
std::string cv_html(const CvReport& report);

std::string eval_html(const EvalReport& report);

std::string audit_html(const Dataset& data, const Audit& audit);

struct FigureFile {
  std::string name;  ///< "confusion.svg"
  std::string bytes;
};

/// Each plot of `cv_html` as an SVG file that stands alone, and its numbers as a CSV file.
std::vector<FigureFile> cv_figure_files(const CvReport& report);

}  // namespace svmtool
