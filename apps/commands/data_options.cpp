#include "commands/data_options.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "cli/advice.hpp"
#include "cli/lists.hpp"
#include "svmtool/image.hpp"
#include "svmtool/model.hpp"
#include "svmtool/network.hpp"
#include "svmtool/output.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::cli {
namespace {

const Choices<Part> kParts{{"train", Part::Train}, {"val", Part::Validation}, {"test", Part::Test}, {"all", Part::All}};
const Choices<bool> kBlankIsAbsent{{"absent", true}, {"missing", false}};
const Choices<Precision> kPrecisions{{"int8", Precision::Int8}, {"float", Precision::Float}};

OptionGroup with_cache_options(OptionGroup group) {
  group.options.push_back(
      {.flag = "--no-cache",
       .help = "Neither use nor keep the network's features, or the state of tuning, in ~/.cache/svmtool"});
  group.options.push_back(
      {"--cache-size", Value::Text, "SIZE",
       fmt::format("The most that this cache may hold (default: {}G)", ExtractorOptions().cache_bytes >> 30U)});
  return group;
}

}  // namespace

std::optional<int> read_int(const Arguments& arguments, const std::string& flag, int least, int most) {
  const std::optional<std::uint64_t> value = arguments.whole_number(flag, least, most);
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

Operand data_operand() {
  return {"DATA",
          "A folder with one sub-folder of images for each class, perhaps inside train and test; a label sheet (.csv, "
          ".tsv, .xlsx, .ods, .jsonl, .json) with a column of file names or ids; a table of features; libsvm text; a "
          ".npy matrix with --labels; or a .features file. Several folders, sheets or .features files are joined",
          /*repeats=*/true};
}

OptionGroup table_options(const std::string& usual_part) {
  return {
      "Data (these settle what the data leave in doubt)",
      {{"--part", Value::Text, "PART",
        fmt::format("Of data that come divided: train, val, test or all (default: {})", usual_part), words_of(kParts)},
       {"--images", Value::Folder, "DIR", "Where a sheet's pictures are, if not beside or below it"},
       {"--path-column", Value::Text, "NAME", "The column that names the pictures; none for a table of features"},
       {"--ignore-columns", Value::List, "A,B", "Columns to leave out"},
       {"--worksheet", Value::Text, "NAME", "The sheet of a workbook that has several tables"},
       {"--encoding", Value::Text, "NAME",
        "The encoding of text files that are not UTF-8 and have no byte-order mark, such as windows-1251 or "
        "shift_jis"}}};
}

OptionGroup data_options(const std::string& usual_part) {
  std::vector<std::string> task_names;
  for (const TaskInfo* task : tasks()) {
    if (!task->sees_images || task->sees_pixels) task_names.push_back(task->name);
  }
  OptionGroup group = table_options(usual_part);
  group.options.insert(
      group.options.begin() + 3,
      {{"--task", Value::Text, "TASK",
        "What the labels are: classes (the default); regression, for numbers; or multi-label, for several columns of 0 "
        "and 1, or labels joined by ; or | in one cell. With --masks: segmentation (the default), or count, if they "
        "are a dot on each object",
        task_names},
       {"--label-column", Value::Text, "NAME",
        "The column of classes or numbers, or the polygons' attribute; or several of 0 and 1, joined by commas"},
       {"--group-column", Value::Text, "NAME",
        "Rows that share a value in it, such as a patient, stay in one fold; none for no groups (default: the column "
        "named group, patient_id or the like)"},
       {"--group-pattern", Value::Text, "REGEX",
        "Take the group from each file's name: the first capture, or else the whole match. ^[^_]+ finds P7 in "
        "P7_left.jpg"},
       {.flag = "--independent",
        .help = "The images are separate shots, however alike they look or are named: only stated groups and identical "
                "images are related"},
       {"--ignore-label", Value::List, "VALUE",
        "A value that means no label, in a sheet or in a mask, such as -1 or 255"},
       {"--blank", Value::Text, "MEANING", "What a blank cell means in columns of 0 and 1: absent, or missing",
        words_of(kBlankIsAbsent)},
       {"--keep-columns", Value::List, "A,B",
        "Columns that are features, although they look like ids or row numbers"}});
  group.options.insert(
      group.options.end(),
      {{"--labels", Value::File, "FILE",
        "The labels of a .npy matrix: one on each line, a .npy vector, or a table with a label column"},
       {.flag = "--strict", .help = "Stop at an unreadable image, instead of skipping it with a warning"}});
  return group;
}

Option standardize_option() {
  return {.flag = "--standardize",
          .help =
              "Give each column the mean 0 and the deviation 1, as columns in different units need. It is fitted on "
              "training samples alone"};
}

Option max_pixels_option() {
  return {"--max-pixels", Value::Text, "N",
          fmt::format("Refuse images with more pixels (default: {})", kDefaultMaxPixels)};
}

OptionGroup network_options() {
  return with_cache_options(
      {"Network (for --features auto, deep, tuned or network)",
       {{"--network", Value::Folder, "NAME|FOLDER",
         fmt::format("A DINOv2 on huggingface.co, or a folder with its config.json and model.safetensors (default: {})",
                     kDefaultNetwork)},
        {"--network-side", Value::Text, "N",
         "The network sees each image as a square of N pixels a side, a multiple of 14. 224 sees finer detail in twice "
         "the time (default: 168; a tuned network takes from 112 to 168, as the images are small or large)"},
        {"--precision", Value::Text, "TYPE", "int8 (the default), or float as a slower check on it",
         words_of(kPrecisions)}}});
}

OptionGroup stored_network_options() {
  return with_cache_options(
      {"Network (for a model that uses one)",
       {{"--network", Value::Folder, "NAME|FOLDER",
         "Where the model's weights are, if not where they were in training. Other weights are refused"}}});
}

OptionGroup feature_options() {
  return {"Features",
          {{"--features", Value::List, "SET[,SET...]",
            fmt::format("What to measure in each image. auto makes the fewest mistakes: it is the better of deep and "
                        "tuned. deep joins a pretrained network, downloaded once, with rich, which measures colour and "
                        "texture. tuned adapts that network to your images, which takes minutes. rgb (the default) is "
                        "a colour histogram. bands takes every band of a satellite or microscope image. With --masks, "
                        "filters (the default there) describes each pixel, and deep adds the network. All but auto, "
                        "tuned and filters can be joined with +. The names are {}",
                        join(feature_names(), ", ")),
            feature_names()},
           {"--bins", Value::Text, "N",
            fmt::format("Levels for each channel of rgb, {} to {} (default: {})", kMinBins, kMaxBins, kDefaultBins)},
           {"--max-side", Value::Text, "N",
            fmt::format("Reduce larger images to this many pixels a side (default: {})", kDefaultMaxSide)},
           range_option("one range for all of DATA"),
           rgb_bands_option(),
           pages_option(),
           max_pixels_option()}};
}

std::vector<FeatureSet> read_feature_sets(const Arguments& arguments) {
  std::vector<FeatureSet> sets;
  for (const std::string& name : arguments.list("--features")) {
    const FeatureSet set = parse_feature_set(name);
    if (std::ranges::count(sets, set.name, &FeatureSet::name) == 0) sets.push_back(set);
  }
  return sets;
}

std::vector<FeatureSet> read_frozen_sets(const Arguments& arguments) {
  std::vector<FeatureSet> sets = read_feature_sets(arguments);
  std::ranges::transform(sets, sets.begin(), frozen_set);
  return sets;
}

std::uint64_t read_seed(const Arguments& arguments) {
  return arguments.whole_number("--seed", 0, UINT64_MAX).value_or(0);
}

std::size_t memory_budget(const Arguments& arguments) {
  return arguments.has("--memory") ? *arguments.bytes("--memory") : default_memory_budget();
}

void read_extractor_options(const Arguments& arguments, ExtractorOptions& options) {
  options.max_pixels = arguments.whole_number("--max-pixels", 1, INT64_MAX);
  options.network = arguments.text("--network");
  options.cache_bytes = arguments.bytes("--cache-size").value_or(options.cache_bytes);
  if (arguments.has("--no-cache")) options.cache_bytes = 0;
}

std::optional<Shard> read_shard(const Arguments& arguments) {
  constexpr const char* kAllowed = "K/N with K from 1 to N, such as 3/8";
  const std::vector<double> parts = arguments.numbers("--shard", '/', kAllowed);
  if (parts.empty()) return std::nullopt;
  const double index = parts.front();
  const double count = parts.back();
  if (parts.size() != 2 || !(index >= 1 && index <= count && count <= 1e6) || index != std::floor(index) ||
      count != std::floor(count)) {
    arguments.refuse("--shard", kAllowed);
  }
  return Shard{static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

bool names_pixel_task(const Arguments& arguments) {
  const auto is_named = [&](const TaskInfo* task) {
    return task->sees_pixels && task->name == arguments.text("--task");
  };
  return std::ranges::any_of(tasks(), is_named);
}

void read_table_options(const Arguments& arguments, ReadOptions& options) {
  options.part = arguments.choice("--part", kParts);
  for (const TaskInfo* task : tasks()) {
    if (arguments.choice("--task") == task->name && !task->sees_pixels) options.targets = task->targets;
  }
  options.images = arguments.text("--images").value_or("");
  options.path_column = arguments.text("--path-column").value_or("");
  options.label_column = arguments.text("--label-column").value_or("");
  options.group_column = arguments.text("--group-column").value_or("");
  options.group_pattern = arguments.text("--group-pattern").value_or("");
  options.independent = arguments.has("--independent");
  options.ignore_labels = arguments.list("--ignore-label");
  options.blank_is_absent = arguments.choice("--blank", kBlankIsAbsent);
  options.keep_columns = arguments.list("--keep-columns");
  options.ignore_columns = arguments.list("--ignore-columns");
  options.worksheet = arguments.text("--worksheet").value_or("");
  options.encoding = arguments.text("--encoding").value_or("");
}

std::vector<std::string> data_words(const Arguments& arguments) {
  std::vector<std::string> words = arguments.operands();
  // A word that starts with a dash would be taken for a flag.
  for (std::string& path : words) {
    if (path.starts_with('-')) path.insert(0, "./");
  }
  for (const Option& option : options_in({region_options(), data_options()})) {
    const std::optional<std::string> value = option.value == Value::None ? std::nullopt : arguments.text(option.flag);
    if (value && value->starts_with('-')) {
      words.push_back(option.flag + '=' + *value);
    } else if (value) {
      words.insert(words.end(), {option.flag, *value});
    }
  }
  if (arguments.has("--independent")) words.emplace_back("--independent");
  return words;
}

LoadOptions read_load_options(const Arguments& arguments, std::vector<std::string> outputs, bool trains) {
  LoadOptions options;
  options.features.sets = trains ? read_feature_sets(arguments) : read_frozen_sets(arguments);
  options.features.bins = read_int(arguments, "--bins", kMinBins, kMaxBins);
  options.features.max_side = read_int(arguments, "--max-side", 1, INT_MAX);
  read_colour_options(arguments, options.features);
  options.features.network_side = read_int(arguments, "--network-side", 1, INT_MAX);
  options.features.precision = arguments.choice("--precision", kPrecisions);
  read_extractor_options(arguments, options.features);
  options.labels_file = arguments.text("--labels").value_or("");
  read_table_options(arguments, options);
  options.regions = read_region_options(arguments);
  options.strict = arguments.has("--strict");
  options.shard = read_shard(arguments);
  options.memory = {memory_budget(arguments)};
  options.outputs = std::move(outputs);
  std::vector<std::string> inputs = arguments.operands();
  inputs.insert(inputs.end(), {options.labels_file, options.regions.masks});
  for (const std::string& output : options.outputs) check_output_path(output, inputs);
  return options;
}

Features load_data(const std::vector<std::string>& paths, const LoadOptions& options, Terminal& terminal) {
  Features data = load_features(paths, options, terminal);
  for (Skipped& skipped : data.skipped) skipped.reason = with_flags(skipped.reason);
  return data;
}

std::string image_list(const std::vector<std::string>& paths, const ReadOptions& options, Terminal& terminal) {
  std::string lines;
  for (const std::string& path : paths) {
    const Dataset images = read_dataset(path, options, terminal);
    std::set<std::string_view> listed;
    for (const Sample& sample : images.samples) {
      if (!listed.insert(sample.path).second) continue;
      struct stat file {};  // A missing file is listed with zeros.
      ::stat(sample.path.c_str(), &file);
      lines += fmt::format("{}\t{}.{:09}\t{}\n", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec, sample.path);
    }
  }
  return lines;
}

void warn_of_idle_options(const Arguments& arguments, const Features& data, Terminal& terminal) {
  const bool has_network = data.space.has_network();
  if (arguments.has("--mix") && !(has_network && data.space.descriptors().size() > 1)) {
    terminal.warning({"--mix had no effect: it needs both the network and other descriptors, as in --features deep"});
  }
  if (arguments.has("--self-contained") && !has_network) {
    terminal.warning({"--self-contained had no effect: these features use no network, unlike --features deep"});
  }
}

}  // namespace svmtool::cli
