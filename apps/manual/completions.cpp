#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/lists.hpp"
#include "manual/manual.hpp"

// Completion scripts for bash, zsh and fish.
namespace svmtool::cli {
namespace {

/// The option's flag, and its short one if it has one.
std::vector<std::string> spellings(const Option& option) {
  if (option.short_flag.empty()) return {option.flag};
  return {option.flag, option.short_flag};
}

/// The first clause of the option's help, for a menu.
std::string brief_help(const Option& option) {
  const std::string& help = option.help;
  return help.substr(0, std::min({help.find(". "), help.find(": "), help.find(" (default")}));
}

/// `text` with a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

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
  for (const Option& option : options_in(all_groups(command))) {
    for (const std::string& flag : spellings(option)) {
      flags.push_back(flag);
      if (option.value == Value::None) continue;
      patterns += fmt::format("    \"{} {} \"*) {} ;;\n", command.name, flag, bash_action(option));
    }
  }
  return patterns + fmt::format("    \"{} \"*\" -\"*) _svmtool_offer \"{}\" ;;\n", command.name, join(flags, " "));
}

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
  for (const Option& option : options_in(all_groups(command))) {
    for (const std::string& flag : spellings(option)) {
      call += fmt::format("      {} \\\n", zsh_quoted(zsh_specification(flag, option)));
    }
  }
  return call + "      \"*:file:_files\"\n    ;;\n";
}

std::string fish_quoted(std::string_view text) { return '\'' + backslashed(text, "\\'") + '\''; }

std::string fish_value(const Option& option) {
  if (option.value == Value::None) return "";
  if (option.value == Value::File) return " -r -F";
  if (option.value == Value::Folder) return " -x -a '(__fish_complete_directories)'";
  return option.choices.empty() ? " -x" : " -x -a " + fish_quoted(join(option.choices, " "));
}

/// A line for each option, starting with `start`.
std::string fish_options(const Command& command, const std::string& start) {
  std::string lines;
  for (const Option& option : options_in(all_groups(command))) {
    lines += start;
    for (const std::string& flag : spellings(option)) {
      lines += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    }
    lines += fmt::format("{} -d {}\n", fish_value(option), fish_quoted(brief_help(option)));
  }
  return lines;
}

}  // namespace

std::vector<std::string> program_names(std::span<const Command> commands) {
  std::vector<std::string> names{"svmtool"};
  for (const Command& command : commands) {
    if (!command.program.empty()) names.push_back(command.program);
  }
  return names;
}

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

std::string fish_completion(std::span<const Command> commands, const std::string& program) {
  const std::string start = "complete -c " + program;
  std::string script;
  for (const Command& command : commands) {
    if (program == command.program) return fish_options(command, start);
    script +=
        fmt::format("{} -n __fish_use_subcommand -f -a {} -d {}\n", start, command.name, fish_quoted(command.summary));
    script += fish_options(command, fmt::format("{} -n 'contains -- {} (commandline -opc)[2]'", start, command.name));
  }
  return script;
}

}  // namespace svmtool::cli
