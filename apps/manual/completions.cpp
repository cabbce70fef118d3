#include "manual/completions.hpp"

#include <algorithm>

#include "cli/command.hpp"

namespace svmtool::cli {

std::vector<std::string> program_names(std::span<const Command> commands) {
  std::vector<std::string> names{"svmtool"};
  for (const Command& command : commands) {
    if (!command.program.empty()) names.push_back(command.program);
  }
  return names;
}

std::vector<Option> all_options(const Command& command) { return options_in(all_groups(command)); }

std::vector<std::string> spellings(const Option& option) {
  if (option.short_flag.empty()) return {option.flag};
  return {option.flag, option.short_flag};
}

std::string brief_help(const Option& option) {
  const std::string& help = option.help;
  return help.substr(0, std::min({help.find(". "), help.find(": "), help.find(" (default")}));
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace svmtool::cli
