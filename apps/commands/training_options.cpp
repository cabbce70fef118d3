#include "commands/training_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>

#include "cli/lists.hpp"
#include "commands/data_options.hpp"
#include "svmtool/error.hpp"

namespace svmtool::cli {
namespace {

const Choices<Flips> kFlips{{"none", Flips::None}, {"mirror", Flips::Mirror}, {"all", Flips::All}};
const Choices<Split> kSplits{{"auto", Split::Auto}, {"shuffled", Split::Shuffled}, {"ordered", Split::Ordered}};
const Choices<Solver> kSolvers{{"fast", Solver::Fast}, {"libsvm", Solver::Libsvm}};

std::string flag_of(const ParameterInfo& parameter) { return fmt::format("--{}", parameter.name); }

/// The first option that only an SVM on tiles has a use for.
std::optional<std::string> option_for_tiles(const Arguments& arguments) {
  std::vector<std::string> flags{"--tile", "--per-class", "--bins", "--max-side", "--range", "--network-side", "--mix"};
  const OptionGroup svm_training = without(training_options(), {"--class-weight"});
  for (const Option& option : options_in({kernel_options(""), tuning_options(), svm_training, miss_rate_options()}))
    flags.push_back(option.flag);
  for (const std::string& flag : flags) {
    if (arguments.has(flag)) return flag;
  }
  for (const FeatureSet& set : read_feature_sets(arguments)) {
    if (!describes_pixels(set)) return "--features " + set.name;
  }
  return std::nullopt;
}

}  // namespace

OptionGroup kernel_options(const std::string& default_kernels) {
  std::vector<std::string> names = kernel_names();
  const std::string listed = join(names, ", ");
  names.emplace_back("all");
  const std::vector<double> costs = KernelGrid().costs;
  OptionGroup group{
      "Kernel",
      {{"--kernel", Value::List, "NAME[,NAME...]", fmt::format("{}; or all (default: {})", listed, default_kernels),
        names},
       {"-C", Value::List, "X",
        fmt::format("The cost of a training mistake, above 0 (default: {} to {}). Like the parameters below, it is "
                    "searched if left out; one value fixes it, and a list such as 1,10,100 is the grid",
                    costs.front(), costs.back())}}};
  for (const ParameterInfo& parameter : kParameters) {
    group.options.push_back({flag_of(parameter), Value::List, parameter.parameter == Parameter::Degree ? "N" : "X",
                             fmt::format("{}: {}", parameter.meaning, parameter.allowed)});
  }
  return group;
}

OptionGroup searched_network_options() {
  OptionGroup group = network_options();
  group.options.push_back({"--mix", Value::List, "X",
                           fmt::format("The share of rich in deep, between 0 and 1 (default: the best of {})",
                                       fmt::join(TrainingOptions().mixes, ","))});
  return group;
}

OptionGroup tuning_options() {
  return {"Tuning (for --features auto or tuned)",
          {{"--epochs", Value::Text, "N",
            fmt::format("How often the network is shown each image, 1 to {} (default: about 8 for 1,000 images, more "
                        "for fewer, and fewer for more)",
                        kMostEpochs)},
           {"--flips", Value::Text, "WHICH",
            "none; mirror, if left and right may be swapped; or all, if any side may be up too (default: those under "
            "which every class looks the same)",
            words_of(kFlips)}}};
}

OptionGroup training_options() {
  return {
      "Training",
      {standardize_option(),
       {.flag = "--no-standardize",
        .help = "Leave a table's columns as they are, and let all bands weigh the same (default: as the search finds "
                "best)"},
       {"--class-weight",
        Value::Text,
        "MODE",
        "none (the default), or balanced: rare classes matter as much as common ones",
        {"none", "balanced"}},
       {"--epsilon", Value::Text, "X",
        fmt::format("For a regression: errors of up to X standard deviations of the targets cost nothing (default: {})",
                    kUsualEpsilon)},
       {"--split", Value::Text, "MODE",
        "How folds are made. ordered: runs of each class in name order. shuffled: at random. auto (the default): "
        "ordered if neighbouring shots are alike. Copies and stated groups always stay together",
        words_of(kSplits)},
       {"--solver", Value::Text, "NAME", "What runs the search: fast (the default), or libsvm as a check on it",
        words_of(kSolvers)}}};
}

OptionGroup miss_rate_options() {
  return {"Two classes",
          {{"--positive", Value::Text, "CLASS", "The class to look out for, such as the defects"},
           {"--miss-rate", Value::Text, "P",
            "Set the threshold so that this share of that class is missed, such as 0.02. It is chosen on out-of-fold "
            "decisions"}}};
}

KernelGrid read_kernel_grid(const Arguments& arguments, const std::string& default_kernels) {
  KernelGrid grid;
  if (arguments.has("--kernel") || !default_kernels.empty())
    grid.choose(arguments.text("--kernel").value_or(default_kernels));
  if (arguments.has("-C")) grid.costs = arguments.numbers("-C");
  for (const ParameterInfo& parameter : kParameters) {
    if (arguments.has(flag_of(parameter))) grid.given[parameter.parameter] = arguments.numbers(flag_of(parameter));
  }
  return grid;
}

TrainingOptions read_training_options(const Arguments& arguments, const std::string& default_kernels) {
  TrainingOptions options{.grid = read_kernel_grid(arguments, default_kernels),
                          .solver = arguments.choice("--solver", kSolvers).value_or(Solver::Fast),
                          .split = arguments.choice("--split", kSplits).value_or(Split::Auto),
                          .balanced = arguments.choice("--class-weight") == "balanced",
                          .seed = read_seed(arguments),
                          .memory = memory_budget(arguments),
                          .feature_sets = read_feature_sets(arguments),
                          .tuning = {.epochs = arguments.whole_number("--epochs", 1, kMostEpochs),
                                     .flips = arguments.choice("--flips", kFlips),
                                     .side = read_int(arguments, "--network-side", 1, INT_MAX),
                                     .resumable = !arguments.has("--no-cache")}};
  if (arguments.has("--standardize") && arguments.has("--no-standardize"))
    throw UsageError("--standardize and --no-standardize contradict each other", "give only one of them");
  if (arguments.has("--standardize")) options.standardize = true;
  if (arguments.has("--no-standardize")) options.standardize = false;
  if (arguments.has("--mix")) options.mixes = arguments.numbers("--mix");
  options.epsilon = arguments.number("--epsilon", 0, 1);
  options.task = arguments.text("--task").value_or("");
  options.positive = arguments.text("--positive");
  options.miss_rate = arguments.number("--miss-rate", 0, 1);
  options.validate();
  return options;
}

bool learns_pixels(const Arguments& arguments, Terminal& terminal) {
  const std::string task = arguments.text("--task").value_or("");
  const bool is_asked = names_pixel_task(arguments);
  if (is_asked && !arguments.has("--masks")) {
    throw UsageError(fmt::format("--task {} needs --masks, which say what is where in the images", task),
                     "svmtool label FOLDER --paint makes those; a table of counts alone is for --task regression");
  }
  if (!arguments.has("--masks")) return false;
  const std::optional<std::string> option = option_for_tiles(arguments);
  if (!option) return true;
  if (is_asked || std::ranges::count(arguments.list("--features"), "filters") > 0) {
    throw UsageError(fmt::format("{} is for an SVM on tiles, and does not apply to {}", *option,
                                 is_asked ? "--task " + task : "--features filters"));
  }
  if (!arguments.has("--tile")) {
    terminal.note(
        *option +
        " asks for an SVM on tiles; without it, every pixel is learned from its surroundings, which is usually better");
  }
  return false;
}

PixelOptions read_pixel_options(const Arguments& arguments, std::vector<std::string> outputs) {
  return {read_load_options(arguments, std::move(outputs)), arguments.choice("--class-weight") == "balanced",
          read_seed(arguments)};
}

void hint_at_deep_features(const Arguments& arguments, Terminal& terminal) {
  if (!arguments.has("--features"))
    terminal.hint(
        "this used filters alone; --features deep adds a pretrained network, and usually makes fewer mistakes");
}

}  // namespace svmtool::cli
