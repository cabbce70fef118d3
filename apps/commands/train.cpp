#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "cli/lists.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/like.hpp"
#include "commands/training_options.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/good_parts.hpp"
#include "svmtool/names.hpp"
#include "svmtool/network.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::cli {
namespace {

OptionGroup good_parts_options() {
  return {"Good parts only",
          {{.flag = "--good-only",
            .help = fmt::format(
                "DATA is a folder of good parts, at any depth, or holds train/good. The model finds what is unlike "
                "them, and shows where. --network-side is then a picture's shorter side (default: {})",
                14 * kGoodPartsPatches)},
           {"--good", Value::List, "NAME[,NAME...]",
            "Of several sub-folders or labels, those that hold good parts; '*' for all. It is needed unless their "
            "pictures are alike"},
           {"--false-alarms", Value::Text, "P",
            fmt::format("The share of good parts that may be called defective (default: {})",
                        GoodPartsOptions().false_alarms)}}};
}

/// Saves the model, and prints `summary` and what to type next.
void deliver(Model model, const std::string& summary, const Arguments& arguments, Terminal& terminal) {
  const std::string output = *arguments.text("--output");
  if (arguments.has("--self-contained")) model = model.self_contained(terminal);
  model.with_recorded_options(options_to_record(arguments)).save(output);
  const RegionOptions regions = read_region_options(arguments);
  const bool draws_maps = !regions.masks.empty() && !regions.dots;
  const char* inputs = draws_maps ? "NEW-IMAGES -o maps" : model.space().extractor ? "NEW-IMAGES" : "NEW-DATA";
  terminal.print(fmt::format("{}\nWrote {}\nTo use it:  svmtool {} {} {}\n", summary, printable(output),
                             draws_maps ? "map" : "predict", printable(shell_word(output)), inputs));
}

void run_on_good_parts(const Arguments& arguments, Terminal& terminal) {
  std::vector<std::string> others{"--features", "--bins", "--mix", "--labels", "--task"};
  for (const Option& option :
       options_in({kernel_options(""), tuning_options(), training_options(), miss_rate_options(), region_options()}))
    others.push_back(option.flag);
  refuse_flags(arguments, others, "with --good-only, which trains no SVM");
  if (arguments.operands().size() > 1) throw UsageError("--good-only takes one folder, or one table of paths");
  const std::string output = *arguments.text("--output");
  GoodPartsOptions options{.loading = read_load_options(arguments, {output})};
  check_output_path(output, arguments.operands(), OutputKind::Model);
  options.false_alarms = arguments.number("--false-alarms", 0, 1).value_or(options.false_alarms);
  options.seed = read_seed(arguments);
  if (const std::optional<std::string> good = arguments.text("--good")) options.good = split(*good, ',');
  options.loading.classes = options.good;
  options.validate();

  const TrainedOnGoodParts trained =
      train_on_good_parts(read_good_parts(arguments.operands().front(), options.loading, terminal), options, terminal);
  deliver(trained.model, report(trained), arguments, terminal);
}

void run_on_pixels(const Arguments& arguments, Terminal& terminal) {
  const std::string output = *arguments.text("--output");
  const PixelOptions options = read_pixel_options(arguments, {output});
  check_output_path(output, arguments.operands(), OutputKind::Model);
  const TrainedOnPixels trained = train_on_pixels(arguments.operands(), options, terminal);
  deliver(trained.model, report(trained), arguments, terminal);
  hint_at_deep_features(arguments, terminal);
}

void run_train(const Arguments& given, Terminal& terminal) {
  const Arguments arguments = given.has("--like") ? with_settings_of_model(given, terminal) : given;
  if (arguments.has("--good-only")) return run_on_good_parts(arguments, terminal);
  refuse_flags(arguments, {"--false-alarms", "--good"},
               "without --good-only; for two classes, use --positive and --miss-rate");
  if (learns_pixels(arguments, terminal)) return run_on_pixels(arguments, terminal);
  TrainingOptions options = read_training_options(arguments, "");
  const std::string output = *arguments.text("--output");
  LoadOptions loading = read_load_options(arguments, {output}, /*trains=*/true);
  check_output_path(output, arguments.operands(), OutputKind::Model);
  loading.memory = training_budget(options);
  loading.later_wins = arguments.has("--like");
  if (arguments.has("--self-contained") && loading.features.joined_sets().has_network()) {
    // The weights as they are read, and inside the model.
    loading.memory.held = 2 * network_weight_bytes(loading.features.network.value_or(kDefaultNetwork), terminal);
  }

  const Features data = load_data(arguments.operands(), loading, terminal);
  const Trained trained = train(data, options, terminal);
  deliver(trained.model, report(data, trained), arguments, terminal);
  warn_of_idle_options(arguments, data, terminal);
}

}  // namespace

Command train_command() {
  return {
      .name = "train",
      .program = "svmtool-train",
      .summary = "Train a model, and save it as one file",
      .description =
          "Searches for the best parameters, trains on all of DATA, and saves the whole pipeline as one file that "
          "predicts without the training data. Given several kernels or feature sets, it keeps the one with the "
          "least validation error. That error is a little hopeful: svmtool cv and svmtool eval give honest ones.",
      .operands = {data_operand()},
      .groups = {{"Output",
                  {output_option("MODEL", "The model file to write"),
                   {.flag = "--self-contained",
                    .help = "Put the network's weights inside the model, for a machine that is offline"},
                   {"--like", Value::File, "MODEL",
                    "Take every setting that is not given from this model, with the parameters that its search found. "
                    "Where several DATA label one picture, the later wins"}}},
                 good_parts_options(),
                 feature_options(),
                 searched_network_options(),
                 tuning_options(),
                 kernel_options("log; for several labels, log,rbf"),
                 training_options(),
                 miss_rate_options(),
                 region_options(),
                 data_options()},
      .examples =
          {{"The most accurate kind of model", "photos --features auto -o photos.model"},
           {"The same again, with corrected labels", "photos corrections.csv --like photos.model -o new.model"},
           {"Find defects, from pictures of good parts alone", "good-parts --good-only -o parts.model"},
           {"Classify the pixels of a scene, from a few marked polygons", "scene.tif --masks fields.shp -o land.model"},
           {"A class for every pixel, from masks whose 0 is the background",
            "images --masks masks --background ground --features deep -o cells.model"},
           {"Find and count objects, from a dot on each", "images --masks dots --task count -o nuclei.model"},
           {"Estimate a number, such as a count", "counts.csv --task regression --features rich -o counts.model"},
           {"Fixed parameters, on data in libsvm's format", "data.libsvm --kernel rbf -C 1 --gamma 0.1 -o data.model"},
           {"A large set that was extracted in shards", "shard*.features --memory 4G -o large.model"}},
      .run = run_train,
      .common = {"--output", "--good-only", "--good", "--false-alarms", "--features", "--kernel", "--class-weight",
                 "--positive", "--miss-rate", "--masks", "--background", "--task", "--label-column", "--group-column",
                 "--group-pattern", "--like", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
