#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

// The one place where errors become messages and exit statuses.
namespace svmtool::cli {

/// Runs the command that the first of `words` names.
int run_toolkit(std::span<const Command> commands, const std::vector<std::string>& words);

/// Runs `command` as an executable of its own.
int run_alone(const Command& command, const std::vector<std::string>& words);

}  // namespace svmtool::cli
