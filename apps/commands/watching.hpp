#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool::cli {

/// predict --watch: answers the folders among the operands until Ctrl+C. If stdout is appended to a file, the rows
/// there count as answered, and `header` is not printed again.
void watch(const Model& model, const PredictionStream::Options& options, const Arguments& arguments,
           const std::string& header, const PredictionStream::Receiver& receive, Terminal& terminal);

}  // namespace svmtool::cli
