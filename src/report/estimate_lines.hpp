#pragma once

#include <string>

#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

// What a PredictionWriter writes for a regression.
namespace svmtool {

std::string estimate_header(Format format);
std::string estimate_line(const Answer& answer, Format format);

}  // namespace svmtool
