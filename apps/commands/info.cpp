#include <optional>
#include <string>

#include "cli/advice.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/labelling_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/model.hpp"
#include "svmtool/report.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::cli {
namespace {

void run_info(const Arguments& arguments, Terminal& terminal) {
  const Format format = read_format(arguments);
  const std::string& path = arguments.operands().front();
  LoadOptions options = read_load_options(arguments);
  allow_no_labels(arguments, options, terminal);
  const std::optional<std::string> data = report_data(path, options, format, terminal);
  terminal.print(data ? with_flags(*data) : report(Model::load(path, options.memory), format));
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show what a model holds, or how data would be read",
          .description =
              "Checks a model file, and shows its classes, features, kernel and parameters. Given data, it shows the "
              "samples that train would read, each thing that was inferred about them, and a few examples. It "
              "measures and trains nothing.",
          .operands = {{"MODEL|DATA", "A file from svmtool train; or one folder, label sheet or file of features"}},
          .groups = {{"Output", {format_option({"table", "json"}), no_labels_option()}},
                     without(data_options(), {"--strict", "--independent"}),
                     region_options()},
          .examples = {{"For a person", "photos.model"},
                       {"For a script", "photos.model --format json"},
                       {"Look at a sheet before the long work", "findings.csv --task multi-label"}},
          .run = run_info,
          .common = {"--format", "--part", "--images", "--task", "--path-column", "--label-column", "--group-column",
                     "--ignore-label", "--blank", "--worksheet", "--encoding", "--masks", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
