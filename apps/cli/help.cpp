#include "cli/help.hpp"

#include <fmt/format.h>

#include <utility>

#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

constexpr std::size_t kWidth = 100;

std::string entry(const std::string& term, const std::string& meaning, std::size_t column = 26) {
  const std::string gap =
      term.size() + 4 <= column ? std::string(column - 2 - term.size(), ' ') : '\n' + std::string(column, ' ');
  return "  " + term + gap + wrap(meaning, kWidth - column, column) + '\n';
}

std::string operand_syntax(const Operand& operand) {
  return operand.optional ? '[' + operand.name + ']' : operand.name + (operand.repeats ? "..." : "");
}

}  // namespace

std::string synopsis(const Command& command) {
  std::string text;
  for (const Operand& operand : command.operands) text += operand_syntax(operand) + ' ';
  for (const Option& option : options_in(command.groups)) {
    if (option.required) text += option.usage() + ' ';
  }
  return text + "[options]";
}

std::string option_syntax(const Option& option) {
  const std::string flags = option.short_flag.empty() ? option.flag : option.short_flag + ", " + option.flag;
  return option.value == Value::None ? flags : flags + ' ' + option.placeholder;
}

std::string command_help(const Command& command, const std::string& invocation, bool all) {
  std::string text =
      fmt::format("Usage: {} {}\n\n{}\n\n", invocation, synopsis(command), wrap(command.description, kWidth));
  for (const Operand& operand : command.operands) text += entry(operand_syntax(operand), operand.help);
  text += "\nExamples:\n";
  for (const Example& example : command.examples)
    text += fmt::format("  # {}\n  {} {}\n", example.purpose, invocation, example.arguments);
  const auto is_rare = [&](const Option& option) {
    return !all && !command.common.empty() && !command.common.contains(option.flag) && option.flag != "--help-all";
  };
  std::size_t hidden = 0;
  for (OptionGroup& group : all_groups(command)) {
    hidden += std::erase_if(group.options, is_rare);
    if (!group.options.empty()) text += '\n' + group.title + ":\n";
    for (const Option& option : group.options) text += entry(option_syntax(option), option.help);
  }
  return hidden == 0 ? text : text + fmt::format("\n{} --help-all shows {} more options.\n", invocation, hidden);
}

std::string toolkit_help(std::span<const Command> commands) {
  std::string text = fmt::format("svmtool: {}\n\nUsage: svmtool COMMAND [arguments]\n", kToolkitSummary);
  std::string job;
  for (const Command& command : commands) {
    if (std::exchange(job, command.job) != command.job) text += '\n' + job + ":\n";
    text += entry(command.name, command.summary, 12);
  }
  return text +
         "\nExamples, with one sub-folder of photos for each class:\n"
         "  svmtool cv photos --features auto                     # how well can they be told apart?\n"
         "  svmtool train photos --features auto -o photos.model\n"
         "  svmtool predict photos.model new-photos\n"
         "For numbers add --task regression, and to learn from good parts alone, --good-only.\n"
         "\nsvmtool COMMAND --help explains a command, and --help-all lists its every option.\n"
         "Exit status: 0 done, 1 bad data or I/O, 2 bad usage.\n";
}

}  // namespace svmtool::cli
