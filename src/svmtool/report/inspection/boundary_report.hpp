#pragma once

#include <string>

#include "svmtool/audit/decision_map.hpp"

namespace svmtool {

/// A table with a row for each kernel.
std::string boundary_text(const Dataset& points, const DecisionMaps& plane);

/// A legend, and a panel for each kernel. It has no ids, so that several can be nested in one document.
std::string boundary_svg(const Dataset& points, const DecisionMaps& plane);

}  // namespace svmtool
