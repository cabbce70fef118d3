#include "commands/detection_options.hpp"

#include <fmt/format.h>

#include "svmtool/error.hpp"

namespace svmtool::cli {

OptionGroup threshold_options() {
  return {"Threshold (for a good-parts model, or one of two classes; svmtool eval shows what each would do)",
          {{"--threshold", Value::Text, "X",
            "Flag what scores above X, in the place of the model's own threshold. That of a good-parts model is 1"},
           {"--positive", Value::Text, "CLASS", "Of two classes, the one to look out for (default: as in training)"}}};
}

Model load_model(const Arguments& arguments, FeatureBudget& memory) {
  const std::vector<double> threshold = arguments.numbers("--threshold", ',', "a number");
  if (threshold.size() > 1) arguments.refuse("--threshold", "a number");
  Model model = Model::load(arguments.operands().front(), memory);
  for (const TaskInfo* task : tasks()) {
    for (const std::string& setting : task->settings) {
      std::string flag = "--" + setting;
      std::ranges::replace(flag, '_', '-');
      // Whether a model draws maps depends on its features too, so HeatMapFolder checks --maps.
      if (!arguments.has(flag) || model.task().settings.contains(setting) || setting == "maps") continue;
      throw UsageError(
          fmt::format("{} does not apply to {}", flag, model.task().model_noun),
          "it is for " + task->model_noun + (task->settings.contains("good") ? ", from train --good-only" : ""));
    }
  }
  return threshold.empty() ? model : model.with_threshold(threshold.front(), arguments.text("--positive"));
}

}  // namespace svmtool::cli
