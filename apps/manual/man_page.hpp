#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

// Manual pages, in the macros of man(7).
namespace svmtool::cli {

/// "svmtool-cv"
std::string page_name(const Command& command);

/// The page of a command, which is also that of its own executable.
std::string command_page(const Command& command);

std::string toolkit_page(std::span<const Command> commands);

}  // namespace svmtool::cli
