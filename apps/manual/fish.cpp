#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "cli/lists.hpp"
#include "manual/completions.hpp"

namespace svmtool::cli {
namespace {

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
  for (const Option& option : all_options(command)) {
    lines += start;
    for (const std::string& flag : spellings(option)) {
      lines += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    }
    lines += fmt::format("{} -d {}\n", fish_value(option), fish_quoted(brief_help(option)));
  }
  return lines;
}

}  // namespace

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
