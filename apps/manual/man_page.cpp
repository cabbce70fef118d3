#include <fmt/format.h>

#include <map>
#include <string_view>

#include "cli/help.hpp"
#include "manual/manual.hpp"
#include "svmtool/error.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kExitStatus = R"(.SH EXIT STATUS
0 if the work was done, 1 on bad data or failed I/O, 2 on bad usage.
)";

/// One line of text, which roff neither takes for a request nor beautifies: flags and commands must survive copying.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> escapes{
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'^', "\\(ha"}, {'\n', " "}};
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) line += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  return line;
}

std::string page_head(const std::string& name, std::string_view summary) {
  return fmt::format(".TH {0} 1 \"\" \"svmtool {1}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n",
                     roff(name), release(), roff(summary));
}

std::string definition(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
}

std::string usage_line(const std::string& invocation, std::string_view arguments) {
  return fmt::format("\\fB{}\\fR {}\n.br\n", roff(invocation), roff(arguments));
}

std::string example_text(const Command& command, const Example& example) {
  return fmt::format(".PP\n{}:\n.IP\n\\fBsvmtool {} {}\\fR\n", roff(example.purpose), roff(command.name),
                     roff(example.arguments));
}

}  // namespace

std::string page_name(const Command& command) { return "svmtool-" + command.name; }

std::string command_page(const Command& command) {
  std::string page = page_head(page_name(command), command.summary);
  page += ".SH SYNOPSIS\n" + usage_line("svmtool " + command.name, synopsis(command));
  if (!command.program.empty()) page += usage_line(command.program, synopsis(command));
  page += ".SH DESCRIPTION\n" + roff(command.description) + '\n';
  for (const Operand& operand : command.operands) page += definition(operand.name, operand.help);
  page += ".SH OPTIONS\n";
  for (const OptionGroup& group : all_groups(command)) {
    page += ".SS\n" + roff(group.title) + '\n';
    for (const Option& option : group.options) page += definition(option_syntax(option), option.help);
  }
  page += ".SH EXAMPLES\n";
  for (const Example& example : command.examples) page += example_text(command, example);
  return page + kExitStatus + ".SH SEE ALSO\n.BR svmtool (1)\n";
}

std::string toolkit_page(std::span<const Command> commands) {
  std::string page = page_head("svmtool", kToolkitSummary);
  page += ".SH SYNOPSIS\n" + usage_line("svmtool", "COMMAND [arguments]");
  page +=
      ".SH DESCRIPTION\nResults go to stdout; progress and warnings go to stderr.\n"
      "Bars and colour appear only on a terminal, and colour only if NO_COLOR is not set.\n.SH COMMANDS\n";
  for (const Command& command : commands) {
    page += definition(command.name, fmt::format("{}. See {}(1).", command.summary, page_name(command)));
  }
  page += ".SH OPTIONS\nEvery command takes these, after its name.\n";
  for (const Option& option : general_options().options) page += definition(option_syntax(option), option.help);
  page += ".SH EXAMPLES\n";
  for (const Command& command : commands) {
    if (!command.examples.empty()) page += example_text(command, command.examples.front());
  }
  return page + kExitStatus;
}

}  // namespace svmtool::cli
