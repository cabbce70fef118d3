#pragma once

#include <string>

#include "svmtool/audit/audit.hpp"

namespace svmtool {

/// For a terminal. Long lists are cut short, and say so.
std::string audit_text(const Dataset& data, const Audit& audit);

std::string audit_json(const Dataset& data, const Audit& audit);

}  // namespace svmtool
