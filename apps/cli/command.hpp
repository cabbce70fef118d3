#pragma once

#include <set>
#include <string>
#include <utility>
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

  /// "-o MODEL", as a synopsis has it.
  [[nodiscard]] std::string usage() const { return (short_flag.empty() ? flag : short_flag) + ' ' + placeholder; }
};

/// The words that an option takes, each with what it means.
template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T>
std::vector<std::string> words_of(const Choices<T>& choices) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  return words;
}

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Operand {
  std::string name;
  std::string help;
  bool repeats = false;   ///< Only the last operand may repeat.
  bool optional = false;  ///< Only the last operand may be optional.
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
  void (*run)(const Arguments&, Terminal&) = nullptr;  ///< Throws if the command fails.
  std::string job{};                                   ///< The heading under which `svmtool --help` lists it.
  /// The flags that --help shows; --help-all shows the others too. If this is empty, --help shows all.
  std::set<std::string> common{};
};

/// The required -o.
Option output_option(const std::string& placeholder, const std::string& help);

/// `group` without the options `flags`.
OptionGroup without(OptionGroup group, const std::set<std::string>& flags);

/// `group` with another help text for its option `flag`.
OptionGroup reworded(OptionGroup group, const std::string& flag, const std::string& help);

/// The options that every command has.
OptionGroup general_options();

/// The command's own groups, then the general one.
std::vector<OptionGroup> all_groups(const Command& command);

/// The options of all `groups` in one list.
std::vector<Option> options_in(const std::vector<OptionGroup>& groups);

}  // namespace svmtool::cli
