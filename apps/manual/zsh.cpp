#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "cli/lists.hpp"
#include "manual/completions.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kZshScript = R"sh(#compdef {names}
local command
local -a commands=(
{commands})
case $service in
{programs}  *)
    if ((CURRENT == 2)); then
      _describe command commands
      return
    fi
    command=$words[2]
    shift words
    ((CURRENT--))
    ;;
esac
case $command in
{arguments}esac
)sh";

std::string zsh_quoted(std::string_view text) { return '"' + backslashed(text, "\\\"$`") + '"'; }

std::string zsh_action(const Option& option) {
  if (option.value == Value::File) return "_files";
  if (option.value == Value::Folder) return "_files -/";
  if (option.choices.empty()) return " ";
  const std::string words = join(option.choices, " ");
  return option.value == Value::List ? "_sequence compadd - " + words : '(' + words + ')';
}

/// In the form that _arguments takes: --flag=[help]:PLACEHOLDER:action
std::string zsh_specification(const std::string& flag, const Option& option) {
  const std::string help = '[' + backslashed(brief_help(option), "\\[]") + ']';
  if (option.value == Value::None) return flag + help;
  return fmt::format("{}{}{}{}:{}:{}", option.value == Value::List ? "*" : "", flag, flag.starts_with("--") ? "=" : "+",
                     help, backslashed(option.placeholder, ":"), zsh_action(option));
}

std::string zsh_arguments(const Command& command) {
  std::string call = fmt::format("  {})\n    _arguments -S \\\n", command.name);
  for (const Option& option : all_options(command)) {
    for (const std::string& flag : spellings(option)) {
      call += fmt::format("      {} \\\n", zsh_quoted(zsh_specification(flag, option)));
    }
  }
  return call + "      \"*:file:_files\"\n    ;;\n";
}

}  // namespace

std::string zsh_completion(std::span<const Command> commands) {
  std::string summaries;
  std::string programs;
  std::string arguments;
  for (const Command& command : commands) {
    summaries += fmt::format("  {}\n", zsh_quoted(command.name + ':' + command.summary));
    if (!command.program.empty()) programs += fmt::format("  {}) command={} ;;\n", command.program, command.name);
    arguments += zsh_arguments(command);
  }
  return fmt::format(fmt::runtime(kZshScript), fmt::arg("names", join(program_names(commands), " ")),
                     fmt::arg("commands", summaries), fmt::arg("programs", programs), fmt::arg("arguments", arguments));
}

}  // namespace svmtool::cli
