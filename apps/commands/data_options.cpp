#include "commands/data_options.hpp"

#include <fmt/format.h>

#include <climits>
#include <cmath>

#include "svmtool/base/memory.hpp"
#include "svmtool/base/text.hpp"
#include "svmtool/io/output_file.hpp"

namespace svmtool::cli {
namespace {

std::vector<FeatureSet> read_feature_sets(const Arguments& arguments) {
  std::vector<FeatureSet> sets;
  if (!arguments.has("--features")) return sets;
  for (const std::string& name : split(*arguments.text("--features"), ',')) {
    const FeatureSet set = parse_feature_set(trim(name));
    if (std::ranges::count(sets, set.name, &FeatureSet::name) == 0) sets.push_back(set);
  }
  return sets;
}

std::optional<IntensityRange> read_range(const Arguments& arguments) {
  const std::vector<double> ends = arguments.numbers("--range");
  if (ends.empty()) return std::nullopt;
  if (ends.size() != 2 || !(ends[0] < ends[1]) || !std::isfinite(ends[1] - ends[0])) {
    arguments.refuse("--range", "LO,HI with LO below HI, such as 0,4095");
  }
  return IntensityRange{ends[0], ends[1]};
}

std::optional<int> read_int(const Arguments& arguments, const std::string& flag, int least, int most) {
  const std::optional<std::uint64_t> value = arguments.whole_number(flag, least, most);
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

}  // namespace

Operand data_operand() {
  return {"DATA",
          "A folder with one sub-folder of images for each class; a .csv or .tsv of images (path,label[,group]) or of "
          "features (label,f0,f1,...); libsvm text; a .npy matrix with --labels; or one or more .features files. Rows "
          "of one group, such as a patient, always stay in one fold",
          /*repeats=*/true};
}

OptionGroup data_options() {
  return {"Data",
          {{"--labels", Value::File, "FILE",
            "The labels of a .npy matrix: one on each line, a .npy vector, or a table with a label column"},
           {.flag = "--strict", .help = "Stop at an unreadable image, instead of skipping it with a warning"}}};
}

Option max_pixels_option() {
  return {"--max-pixels", Value::Text, "N",
          fmt::format("Refuse images with more pixels (default: {})", DecodeOptions().max_pixels)};
}

OptionGroup feature_options() {
  return {"Features",
          {{"--features", Value::List, "SET[,SET...]",
            fmt::format("What to measure in each image: rgb (the default) is a colour histogram; rich adds texture and "
                        "shape, and usually makes far fewer mistakes. Join any of these with +: {}",
                        join(feature_names(), ", ")),
            feature_names()},
           {"--bins", Value::Text, "N",
            fmt::format("Levels for each channel of rgb, {} to {} (default: {})", kMinBins, kMaxBins, kDefaultBins)},
           {"--max-side", Value::Text, "N",
            fmt::format("Reduce larger images to this many pixels a side (default: {})", DecodeOptions().max_side)},
           {"--range", Value::Text, "LO,HI",
            "The values that are black and white in 16-bit and float images (default: one range for all of DATA)"},
           max_pixels_option()}};
}

std::size_t memory_budget(const Arguments& arguments) {
  return arguments.has("--memory") ? *arguments.bytes("--memory") : default_memory_budget();
}

std::optional<std::uint64_t> read_max_pixels(const Arguments& arguments) {
  return arguments.whole_number("--max-pixels", 1, INT64_MAX);
}

std::optional<Shard> read_shard(const Arguments& arguments) {
  if (!arguments.has("--shard")) return std::nullopt;
  const std::vector<std::string> parts = split(*arguments.text("--shard"), '/');
  const double index = parse_number(parts.front()).value_or(0);
  const double count = parse_number(parts.back()).value_or(0);
  if (parts.size() != 2 || !(index >= 1 && index <= count && count <= 1e6) || index != std::floor(index) ||
      count != std::floor(count)) {
    arguments.refuse("--shard", "K/N with K from 1 to N, such as 3/8");
  }
  return Shard{static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

LoadOptions read_load_options(const Arguments& arguments, std::vector<std::string> outputs) {
  LoadOptions options{.features = {.sets = read_feature_sets(arguments),
                                   .bins = read_int(arguments, "--bins", kMinBins, kMaxBins),
                                   .max_side = read_int(arguments, "--max-side", 1, INT_MAX),
                                   .max_pixels = read_max_pixels(arguments),
                                   .range = read_range(arguments)},
                      .labels_file = arguments.text("--labels").value_or(""),
                      .strict = arguments.has("--strict"),
                      .shard = read_shard(arguments),
                      .memory = {memory_budget(arguments)},
                      .outputs = std::move(outputs)};
  std::vector<std::string> inputs = arguments.operands();
  inputs.push_back(options.labels_file);
  for (const std::string& output : options.outputs) check_output_path(output, inputs);
  return options;
}

void hint_at_rich(const Arguments& arguments, const Dataset& data, Terminal& terminal) {
  if (arguments.has("--features") || data.space.name != "rgb") return;
  terminal.hint("this used colour alone; --features rich adds texture, and often halves the error");
}

}  // namespace svmtool::cli
