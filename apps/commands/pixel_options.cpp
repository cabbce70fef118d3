#include "commands/pixel_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/training_options.hpp"

namespace svmtool::cli {
namespace {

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

bool learns_pixels(const Arguments& arguments, Terminal& terminal) {
  const std::string task = arguments.text("--task").value_or("");
  const auto is_named = [&](const TaskInfo* one) { return one->sees_pixels && one->name == task; };
  const bool is_asked = std::ranges::any_of(tasks(), is_named);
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

void hint_at_patches(const Arguments& arguments, Terminal& terminal) {
  if (!arguments.has("--features"))
    terminal.hint(
        "this used filters alone; --features deep adds a pretrained network, and usually makes fewer mistakes");
}

}  // namespace svmtool::cli
