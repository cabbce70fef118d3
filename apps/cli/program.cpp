#include "cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <opencv2/core.hpp>
#include <optional>

#include "cli/advice.hpp"
#include "cli/arguments.hpp"
#include "cli/help.hpp"
#include "cli/lists.hpp"
#include "cli/terminal.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::cli {
namespace {

constexpr int kBadData = 1;
constexpr int kBadUsage = 2;
constexpr std::uint64_t kMaxThreads = 1024;

std::string version_line() { return fmt::format("svmtool {}\n", release()); }

/// Runs `work`, prints any error that it throws, and returns the exit status. `help` is the command line that a usage
/// error points to, unless it has advice of its own.
int guarded(const std::string& help, const std::function<void(Terminal&)>& work) {
  // A closed pipe ends the program quietly. A limit on file size becomes an ordinary write error.
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  Terminal::filter_libraries();
  Terminal terminal;
  try {
    work(terminal);
    return 0;
  } catch (const UsageError& error) {
    const std::string advice = advice_for(error);
    terminal.error(with_flags(error.what()), advice.empty() ? "see " + help : advice);
    return kBadUsage;
  } catch (const Error& error) {
    terminal.error(with_flags(error.what()), advice_for(error));
  } catch (const std::bad_alloc&) {
    terminal.error("out of memory", "pass a smaller --memory, or fewer --threads");
  } catch (const std::exception& error) {
    terminal.error(error.what(), "");
  }
  return kBadData;
}

int run_command(const Command& command, const std::string& invocation, const std::vector<std::string>& words) {
  return guarded(invocation + (command.common.empty() ? " --help" : " --help-all"), [&](Terminal& terminal) {
    const Arguments arguments = parse(command, words);
    if (arguments.has("--help") || arguments.has("--help-all"))
      return terminal.print(command_help(command, invocation, arguments.has("--help-all")));
    if (arguments.has("--version")) return terminal.print(version_line());
    arguments.require_complete();
    // Not every command has a use for these two, but none should accept a wrong value.
    static_cast<void>(arguments.bytes("--memory"));
    static_cast<void>(arguments.whole_number("--seed", 0, UINT64_MAX));
    terminal.set_quiet(arguments.has("--quiet"));
    if (const std::string most = environment("SVMTOOL_MAX_ISA"); !most.empty()) limit_instruction_set(most);
    cv::setNumThreads(0);  // Images are read in parallel already, and --threads must hold.
    std::optional<ForcedOutputs> forced;
    if (arguments.has("--force")) forced.emplace();
    with_threads(arguments.whole_number("--threads", 1, kMaxThreads).value_or(0),
                 [&] { command.run(arguments, terminal); });
  });
}

}  // namespace

int run_toolkit(std::span<const Command> commands, const std::vector<std::string>& words) {
  const bool asks_help =
      !words.empty() && (words[0] == "help" || words[0] == "--help" || words[0] == "--help-all" || words[0] == "-h");
  const std::string name = words.size() > (asks_help ? 1 : 0) ? words[asks_help ? 1 : 0] : "";
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end()) {
    return run_command(*command, "svmtool " + name,
                       asks_help ? std::vector<std::string>{words[0] == "--help-all" ? words[0] : "--help"}
                                 : std::vector(words.begin() + 1, words.end()));
  }
  return guarded("svmtool --help", [&](Terminal& terminal) {
    if (asks_help) return terminal.print(toolkit_help(commands));
    if (name == "--version") return terminal.print(version_line());
    std::vector<std::string> names;
    for (const Command& known : commands) names.push_back(known.name);
    throw UsageError(words.empty() ? "a command is missing" : "there is no command " + in_quotes(name),
                     fmt::format("start with one of: {}\nsvmtool --help says what each does", join(names, ", ")));
  });
}

int run_alone(const Command& command, const std::vector<std::string>& words) {
  return run_command(command, command.program, words);
}

}  // namespace svmtool::cli
