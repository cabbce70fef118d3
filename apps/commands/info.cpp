#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/result_options.hpp"
#include "svmtool/model/model_file.hpp"
#include "svmtool/report/model_report.hpp"

namespace svmtool::cli {
namespace {

int run_info(const Arguments& arguments, Terminal& terminal) {
  const Format format = read_format(arguments);
  const Model model = load_model(arguments.operands().front());
  terminal.print(format == Format::Json ? model_json(model) : model_text(model));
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
