#include <fmt/format.h>

#include <string>

#include "cli/lists.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/labelling_options.hpp"
#include "svmtool/features.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

void run_extract(const Arguments& arguments, Terminal& terminal) {
  const std::string output = *arguments.text("--output");
  LoadOptions options = read_load_options(arguments);
  allow_no_labels(arguments, options, terminal);
  if (arguments.has("--list")) {
    check_output_path(output, arguments.operands(), OutputKind::ImageList);
    return write_file(output, image_list(arguments.operands(), options, terminal), OutputKind::ImageList);
  }
  const Features data = extract_to_file(arguments.operands(), output, options, terminal);
  terminal.print(fmt::format("Wrote {}: {}\n", printable(join(feature_file_paths(output), " and ")), report(data)));
}

}  // namespace

Command extract_command() {
  return {
      .name = "extract",
      .summary = "Save the features of images, for later runs or other tools",
      .description =
          "Reads the images once and saves their features. A .features file stands in for the images in every other "
          "command, and a model trained from it still predicts on images. The other formats are for other tools.",
      .operands = {any_data_operand()},
      .groups = {{"Output",
                  {output_option("FILE", "Its ending chooses the format: .features, .csv, .tsv, .libsvm or .npy"),
                   {"--shard", Value::Text, "K/N",
                    "Extract only the K-th of N parts, K from 1. Give all N files to train or cv together"},
                   {.flag = "--list", .help = "Write only a list of DATA's pictures, with the size and time of each"},
                   no_labels_option()}},
                 feature_options(),
                 network_options(),
                 region_options(),
                 data_options()},
      .examples = {{"Read the images once, for many experiments", "photos --features deep -o photos.features"},
                   {"A table for a spreadsheet, R or pandas", "photos -o photos.csv"},
                   {"One of eight machines' share", "photos --features deep --shard 3/8 -o shard3.features"}},
      .run = run_extract,
      .common = {"--output", "--features", "--shard", "--masks", "--task", "--label-column", "--group-column", "--part",
                 "--force", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
