#include <optional>
#include <string>
#include <vector>

#include "cli/advice.hpp"
#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

Inspection inspect(const Model& model, const LoadOptions& loading, const Arguments& arguments, Terminal& terminal) {
  if (arguments.operands().size() > 2) throw UsageError("a good-parts model takes one folder, or one table of paths");
  InspectionOptions options{
      .masks = arguments.text("--masks"), .unseen_only = arguments.has("--unseen-only"), .loading = loading};
  options.good = arguments.text("--good").value_or(options.good);
  refuse_flags(arguments, {"--tile"}, "to a good-parts model");
  options.loading.regions = {};
  options.loading.classes = {options.good};
  Inspection result =
      evaluate(model, read_dataset(arguments.operands().back(), options.loading, terminal), options, terminal);
  for (Skipped& skipped : result.pictures.skipped) skipped.reason = with_flags(skipped.reason);
  return result;
}

int run_eval(const Arguments& arguments, Terminal& terminal) {
  const EvaluationOptions options{read_abstention(arguments), arguments.has("--unseen-only"),
                                  arguments.text("--positive")};
  const Format format = read_format(arguments);
  const std::optional<std::string> page = report_name(arguments);
  LoadOptions loading = read_load_options(arguments, page ? std::vector{*page} : std::vector<std::string>());
  loading.usual_part = Part::Test;
  const Model model = load_model(arguments, loading.memory);
  if (model.finds_defects()) {
    const Inspection inspection = inspect(model, loading, arguments, terminal);
    if (page) write_file(*page, report(inspection, Format::Html));
    terminal.print(report(inspection, format));
    return 0;
  }
  require_support_for(options.abstention, model);
  loading.target = model.space();
  loading.classes = model.classes();
  loading.memory = evaluation_budget(model, loading.memory);
  const Features data = load_data({arguments.operands().begin() + 1, arguments.operands().end()}, loading, terminal);
  const Evaluation evaluation = evaluate(model, data, options, terminal);

  if (page) write_file(*page, report(data, evaluation, Format::Html));
  terminal.print(report(data, evaluation, format));
  return 0;
}

}  // namespace

Command eval_command() {
  OptionGroup data = data_options("test, or else val");
  data.options.push_back(max_pixels_option());
  OptionGroup regions = region_options();
  regions.options.front().help +=
      ". For a good-parts model: a folder of the defects' masks, as KIND/NAME_mask.png, for the pixel AUROC (default: "
      "a ground_truth beside test)";
  return {.name = "eval",
          .summary = "Score a model on labelled images, and choose its thresholds",
          .description =
              "Scores a model on labelled data: the error, each class's precision, recall and F1, and what each "
              "threshold for abstaining would do. Images of classes that the model does not know count as \"should be "
              "rejected\". Training images are recognised by their content, under any name, and reported. Two-class "
              "and good-parts models also get the ROC curve, misses and false alarms.",
          .operands = {{"MODEL", "A file from svmtool train"}, data_operand()},
          .groups = {{"Evaluation",
                      {{.flag = "--unseen-only", .help = "Leave out what the model was trained on"},
                       format_option(),
                       {"--report", Value::File, "FILE.html",
                        "Also write a page with plots, and the images behind the mistakes"}}},
                     {"Good parts (for a model from train --good-only)",
                      {{"--good", Value::Text, "CLASS",
                        "The class of good parts; every other is a kind of defect (default: good)"}}},
                     regions,
                     threshold_options(),
                     abstention_options(),
                     stored_network_options(),
                     data},
          .examples = {{"Score a model on a test folder", "photos.model test-photos"},
                       {"The folder has grown: score only what is new", "photos.model photos --unseen-only"},
                       {"Try a pair of thresholds", "photos.model test-photos --min-confidence 0.8 --max-novelty 2"}},
          .run = run_eval};
}

}  // namespace svmtool::cli
