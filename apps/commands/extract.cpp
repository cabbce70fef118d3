#include <fmt/format.h>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "svmtool/dataset/export.hpp"
#include "svmtool/dataset/feature_file.hpp"
#include "svmtool/dataset/labels.hpp"
#include "svmtool/kernel/block_weights.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool::cli {
namespace {

/// Cuts a feature file's blocks down to those that were asked for, and gives each its weight if `weighted`.
void finish_features(Dataset& data, const FeatureOptions& asked, bool weighted) {
  const FeatureSpace wanted = asked.sets.empty() ? data.space : asked.space();
  const Subspace part =
      asked.sets.empty() ? whole_space(data.space) : select_subspace(data.space, {wanted.name, wanted.block_names()});
  if (weighted || part.space.blocks != data.space.blocks) {
    const Indices rows = all_indices(data.samples.size());
    const std::vector<double> weights =
        weighted ? fit_block_weights(data.features, rows, part) : std::vector<double>(part.offsets.size(), 1);
    data.features = weigh_blocks(data.features, rows, part, weights);
  }
  data.space = part.space;
}

int run_extract(const Arguments& arguments, Terminal& terminal) {
  const std::string output = *arguments.text("--output");
  const std::optional<ExportFormat> format = export_format(output);
  std::vector<std::string> outputs{output};
  if (format == ExportFormat::Npy) outputs.push_back(labels_path_for(output));
  LoadOptions loading = read_load_options(arguments, outputs);
  if (format && loading.shard && loading.features.space().blocks.size() > 1) {
    throw UsageError("each shard would get block weights of its own",
                     "write the shards as .features, and give them all to one extract");
  }
  if (format) loading.memory.copies = 2;

  Dataset data = load_dataset(arguments.operands(), loading, terminal);
  finish_features(data, loading.features, /*weighted=*/format.has_value());
  if (format) {
    export_features(data.samples, data.features, *format, output, terminal);
  } else {
    write_feature_file(data, output);
  }
  if (format && data.space.blocks.size() > 1) {
    terminal.warning(
        "the blocks are weighted, with weights fitted on this DATA; a file from other images gets other weights");
  }
  terminal.print(fmt::format("Wrote {}: {}, {} each\n", printable(join(outputs, " and ")),
                             data_summary(data, number_classes(data.samples).classes.size()),
                             count_of(data.space.dimensions(), "feature")));
  return 0;
}

}  // namespace

Command extract_command() {
  return {
      .name = "extract",
      .summary = "Save the features of images, for later runs or other tools",
      .description =
          "Reads the images once and saves their features. A .features file stands in for the images in every other "
          "command, and a model trained from it still predicts on images. The other formats are for other tools.",
      .operands = {data_operand()},
      .groups = {{"Output",
                  {{"--output",
                    Value::File,
                    "FILE",
                    "Its ending chooses the format: .features, .csv, .tsv, .libsvm or .npy",
                    {},
                    "-o",
                    /*required=*/true},
                   {"--shard", Value::Text, "K/N",
                    "Extract only the K-th of N parts, K from 1. Give all N files to train or cv together"}}},
                 feature_options(),
                 data_options()},
      .examples = {{"Read the images once, for many experiments", "photos --features rich -o photos.features"},
                   {"A table for a spreadsheet, R or pandas", "photos -o photos.csv"},
                   {"One of eight machines' share", "photos --features rich --shard 3/8 -o shard3.features"}},
      .run = run_extract};
}

}  // namespace svmtool::cli
