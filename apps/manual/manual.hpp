#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

// The manual pages, in the macros of man(7), and the completion scripts.
namespace svmtool::cli {

/// "svmtool-cv"
std::string page_name(const Command& command);

/// The page of a command, which is also that of its own executable.
std::string command_page(const Command& command);

std::string toolkit_page(std::span<const Command> commands);

/// "svmtool", then the executables of single commands.
std::vector<std::string> program_names(std::span<const Command> commands);

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands, const std::string& program);

}  // namespace svmtool::cli
