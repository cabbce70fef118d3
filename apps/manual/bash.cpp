#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/lists.hpp"
#include "manual/completions.hpp"

namespace svmtool::cli {
namespace {

// Where the function offers nothing, "-o default" has bash offer file names.
constexpr const char* kBashScript = R"sh(# shellcheck shell=bash
# Offers the given words, and no file names. In a list such as rbf,log or hsv+lbp, it completes the last item.
_svmtool_offer() {{
  local last=${{current##*[,+]}}
  mapfile -t COMPREPLY < <(compgen -P "${{current%"$last"}}" -W "$1" -- "$last")
  compopt +o default 2>/dev/null
}}

_svmtool() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command=
  COMPREPLY=()
  # bash splits --flag=value into three words.
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[0]##*/}} in
{programs}    *) ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}} ;;
  esac
  case "$command $previous $current" in
    " "*) _svmtool_offer "{commands} --help --version" ;;
{patterns}  esac
  return 0
}}

complete -o default -F _svmtool {names}
)sh";

std::string bash_action(const Option& option) {
  if (option.value == Value::File) return ":";
  if (option.value == Value::Folder) return "compopt +o default -o dirnames 2>/dev/null";
  return fmt::format("_svmtool_offer \"{}\"", join(option.choices, " "));
}

/// A pattern for the value of each option, then one for the flags.
std::string bash_patterns(const Command& command) {
  std::string patterns;
  std::vector<std::string> flags;
  for (const Option& option : all_options(command)) {
    for (const std::string& flag : spellings(option)) {
      flags.push_back(flag);
      if (option.value == Value::None) continue;
      patterns += fmt::format("    \"{} {} \"*) {} ;;\n", command.name, flag, bash_action(option));
    }
  }
  return patterns + fmt::format("    \"{} \"*\" -\"*) _svmtool_offer \"{}\" ;;\n", command.name, join(flags, " "));
}

}  // namespace

std::string bash_completion(std::span<const Command> commands) {
  std::string programs;
  std::string patterns;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (!command.program.empty()) programs += fmt::format("    {}) command={} ;;\n", command.program, command.name);
    patterns += bash_patterns(command);
    names.push_back(command.name);
  }
  return fmt::format(fmt::runtime(kBashScript), fmt::arg("programs", programs), fmt::arg("commands", join(names, " ")),
                     fmt::arg("patterns", patterns), fmt::arg("names", join(program_names(commands), " ")));
}

}  // namespace svmtool::cli
