#include <fmt/format.h>

#include <cstdint>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/labelling_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/labelling.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

constexpr std::size_t kUsualCount = 20;

void run_suggest(const Arguments& arguments, Terminal& terminal) {
  const LabellingOptions options = read_labelling_options(arguments);
  const std::size_t count = arguments.whole_number("--count", 1, INT32_MAX).value_or(kUsualCount);
  const Format format = read_format(arguments);
  const Suggestions suggestions = suggest(options, count, terminal);
  terminal.note(printable(options.folder) + ": " + report(suggestions));
  terminal.print(report(suggestions, format));
}

}  // namespace

Command suggest_command() {
  return {.name = "suggest",
          .summary = "List the pictures that are most worth labelling next",
          .description =
              "Chooses as svmtool label does, without a browser: first a typical picture of each group of look-alikes, "
              "then those that the model is least sure of, and a few at random that measure its error. Add them to the "
              "sheet with their labels, and run it again. It changes no file.",
          .operands = {folder_operand()},
          .groups = labelling_groups(
              {"Suggestions",
               {sheet_option(),
                {"--count", Value::Text, "N", fmt::format("How many to list (default: {})", kUsualCount), {}, "-n"},
                format_option({"table", "csv", "jsonl"})}}),
          .examples = {{"The next twenty, given the labels in photos/labels.csv", "photos"},
                       {"For a script", "photos --sheet labels.csv -n 50 --format jsonl"}},
          .run = run_suggest,
          .common = {"--count", "--sheet", "--format", "--features", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
