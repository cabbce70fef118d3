#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/lists.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

// CLI11 only splits the words here. Values stay text, for Arguments to read: its own conversions let "nan", "-1" and
// "010" through as numbers, and its positionals turn a path "[x]" into "x".
namespace svmtool::cli {
namespace {

void declare(CLI::App& app, const Option& option) {
  const std::string names = option.short_flag.empty() ? option.flag : option.short_flag + ',' + option.flag;
  if (option.value == Value::None) {
    app.add_flag(names)->disable_flag_override();
  } else {
    app.add_option(names)->expected(1)->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

}  // namespace

Arguments parse(const Command& command, std::vector<std::string> words) {
  const auto end_of_options = std::ranges::find(words, "--");
  const std::vector<std::string> literal(end_of_options + (end_of_options == words.end() ? 0 : 1), words.end());
  words.erase(end_of_options, words.end());

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const std::vector<Option> options = options_in(all_groups(command));
  for (const Option& option : options) declare(app, option);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::string message = printable(error.what());
    const std::size_t colon = message.find(": 1 required");
    throw UsageError(colon == std::string::npos ? message : message.substr(0, colon) + " needs a value");
  }

  std::map<std::string, std::string> values;
  for (const Option& option : options) {
    const std::vector<std::string>& given = app.get_option(option.flag)->results();
    if (!given.empty()) values[option.flag] = option.value == Value::List ? join(given, ",") : given.back();
  }
  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (word.size() > 1 && word.starts_with('-')) throw UsageError(command.name + " has no option " + in_quotes(word));
  }
  operands.insert(operands.end(), literal.begin(), literal.end());
  return {command, std::move(values), std::move(operands)};
}

}  // namespace svmtool::cli
