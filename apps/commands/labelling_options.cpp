#include "commands/labelling_options.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "commands/data_options.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {

Operand folder_operand() { return {"FOLDER", "Pictures, at any depth. The names of its sub-folders mean nothing"}; }

Option sheet_option() {
  return {"--sheet", Value::File, "FILE",
          "The labels so far, as path,label. It may be missing or empty (default: labels.csv in FOLDER)"};
}

std::vector<OptionGroup> labelling_groups(OptionGroup own) {
  OptionGroup features = feature_options();
  Option& sets = *std::ranges::find(features.options, "--features", &Option::flag);
  sets.placeholder = "SET";
  sets.help =
      "What to measure in each image. auto (the default) has a pretrained network, which is downloaded once, and tunes "
      "it for the saved model if that helps. deep never tunes, and so saves sooner. rich needs no download, but more "
      "labels. svmtool train --help lists the others";

  OptionGroup sheet = reworded(data_options(), "--label-column", "The column of classes");
  sheet.title = "A sheet from elsewhere";
  std::erase_if(sheet.options, [](const Option& option) {
    return option.flag != "--path-column" && option.flag != "--label-column" && option.flag != "--encoding";
  });
  return {std::move(own), features, network_options(), sheet};
}

LabellingOptions read_labelling_options(const Arguments& arguments) {
  LabellingOptions options{.folder = arguments.operands().front(),
                           .sheet = arguments.text("--sheet").value_or(""),
                           .model = arguments.text("--output").value_or(""),
                           .loading = read_load_options(arguments, {}, /*trains=*/true)};
  options.seed = arguments.whole_number("--seed", 0, UINT64_MAX).value_or(options.seed);
  if (options.loading.features.sets.size() > 1) arguments.refuse("--features", "one set");
  return options;
}

Operand any_data_operand() {
  Operand operand = data_operand();
  operand.help += ". A folder of pictures without classes will do too";
  return operand;
}

Option no_labels_option() {
  return {.flag = "--no-labels", .help = "Read every picture of a folder, and take no sub-folder for a class"};
}

void allow_no_labels(const Arguments& arguments, LoadOptions& options, Terminal& terminal) {
  const std::vector<std::string>& paths = arguments.operands();
  if (arguments.has("--no-labels")) {
    if (options.part) throw UsageError("--no-labels reads all of a folder", "name the part's own folder instead");
    options.need_labels = false;
  } else if (paths.size() == 1 && !options.part && options.regions.masks.empty() &&
             is_unlabelled_folder(paths[0], options)) {
    options.need_labels = false;
    terminal.note(printable(paths[0]) + " has no class folders, so all its pictures are read without labels");
  }
}

}  // namespace svmtool::cli
