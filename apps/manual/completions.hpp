#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

// Completion scripts. Each shell has a source file of its own.
namespace svmtool::cli {

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands, const std::string& program);

/// "svmtool", then the executables of single commands.
std::vector<std::string> program_names(std::span<const Command> commands);

std::vector<Option> all_options(const Command& command);

/// The option's flag, and its short one if it has one.
std::vector<std::string> spellings(const Option& option);

/// The first clause of the option's help, for a menu.
std::string brief_help(const Option& option);

/// `text` with a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special);

}  // namespace svmtool::cli
