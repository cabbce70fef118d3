#pragma once

#include <string>

#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

// What a PredictionWriter writes for a good-parts model.
namespace svmtool {

std::string finding_header(Format format);
std::string finding_line(const Answer& answer, Format format);

}  // namespace svmtool
