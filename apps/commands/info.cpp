#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/model.hpp"
#include "svmtool/report.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::cli {
namespace {

int run_info(const Arguments& arguments, Terminal& terminal) {
  const Format format = read_format(arguments);
  FeatureBudget memory{memory_budget(arguments)};
  const Model model = Model::load(arguments.operands().front(), memory);
  terminal.print(report(model, format));
  return 0;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show what a model holds",
          .description = "Checks a model file, and shows its classes, features, kernel and parameters.",
          .operands = {{"MODEL", "A file from svmtool train"}},
          .groups = {{"Output", {format_option({"table", "json"})}}},
          .examples = {{"For a person", "photos.model"}, {"For a script", "photos.model --format json"}},
          .run = run_info};
}

}  // namespace svmtool::cli
