#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace svmtool::cli {

/// Throws a UsageError on an unknown option, or one without its value.
Arguments parse(const Command& command, std::vector<std::string> words);

}  // namespace svmtool::cli
