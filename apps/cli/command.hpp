#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

// A command, described once. Parsing, --help, the manual pages and the shell completions all come from here.
namespace svmtool::cli {

class Arguments;
class Terminal;

/// What an option's value is.
enum class Value {
  None,  ///< The option is a switch.
  Text,  ///< If the option is given twice, the last counts.
  List,  ///< Joined by commas, or given several times.
  File,
  Folder,
};

struct Option {
  std::string flag;  ///< "--kernel", or "-C".
  Value value = Value::None;
  std::string placeholder;
  std::string help;
  std::vector<std::string> choices;  ///< The words that the value is made of, if they are few.
  std::string short_flag;            ///< "-o", beside "--output".
  bool required = false;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Operand {
  std::string name;
  std::string help;
  bool repeats = false;   ///< Only the last may.
  bool optional = false;  ///< The same.
};

struct Example {
  std::string purpose;
  std::string arguments;  ///< What follows the command's name.
};

struct Command {
  std::string name;
  std::string program;  ///< The executable that is this command alone, if there is one.
  std::string summary;
  std::string description;
  std::vector<Operand> operands;
  std::vector<OptionGroup> groups;
  std::vector<Example> examples;
  std::function<void(const Arguments&, Terminal&)> run{};  ///< Throws if the command fails.
  std::string job{};                                       ///< The heading under which `svmtool --help` lists it.
  /// The flags of the common jobs, to which --help keeps. If there are none, it shows all.
  std::set<std::string> common{};
};

inline OptionGroup without(OptionGroup group, const std::set<std::string>& flags) {
  std::erase_if(group.options, [&](const Option& option) { return flags.contains(option.flag); });
  return group;
}

/// `group`, with other words for its option `flag`.
inline OptionGroup reworded(OptionGroup group, const std::string& flag, const std::string& help) {
  for (Option& option : group.options) {
    if (option.flag == flag) option.help = help;
  }
  return group;
}

/// The options that every command has.
OptionGroup general_options();

/// The command's own groups, then the general one.
inline std::vector<OptionGroup> all_groups(const Command& command) {
  std::vector<OptionGroup> groups = command.groups;
  groups.push_back(general_options());
  return groups;
}

}  // namespace svmtool::cli
