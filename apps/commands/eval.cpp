#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/advice.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/output.hpp"
#include "svmtool/pixels.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

/// Shows progress, but no notes or warnings. A second reading of the same data would repeat the first one's.
class ProgressOnly : public Observer {
 public:
  explicit ProgressOnly(Terminal& terminal) : terminal_(terminal) {}

  void progress(std::string_view stage, std::size_t done, std::size_t total) override {
    terminal_.progress(stage, done, total);
  }

 private:
  Terminal& terminal_;
};

Inspection score_good_parts(const Model& model, const std::optional<Model>& other, const LoadOptions& loading,
                            const Arguments& arguments, Terminal& terminal) {
  if (arguments.operands().size() > 2) throw UsageError("a good-parts model takes one folder, or one table of paths");
  InspectionOptions options{
      .masks = arguments.text("--masks"), .unseen_only = !arguments.has("--include-seen"), .loading = loading};
  options.good = arguments.text("--good").value_or(options.good);
  options.loading.regions = {};
  options.loading.classes = {options.good};
  Dataset images = read_dataset(arguments.operands().back(), options.loading, terminal);
  // A sheet may name the masks too.
  if (!std::filesystem::is_directory(arguments.operands().back()))
    options.loading.labels_file = arguments.operands().back();
  Inspection result = other ? evaluate_against(model, *other, std::move(images), options, terminal)
                            : evaluate(model, std::move(images), options, terminal);
  for (Skipped& skipped : result.images.skipped) skipped.reason = with_flags(skipped.reason);
  return result;
}

PixelEvaluation score_pixels(const Model& model, const std::optional<Model>& other, const LoadOptions& loading,
                             const Arguments& arguments, Terminal& terminal) {
  if (!arguments.has("--masks")) throw UsageError(model.task().model_noun + " is scored on images and their --masks");
  refuse_flags(arguments, {"--min-confidence", "--max-novelty"}, "to the scoring of pixels, only to their maps");
  return evaluate_pixels(other ? std::vector{model, *other} : std::vector{model},
                         {arguments.operands().begin() + 1, arguments.operands().end()}, loading,
                         !arguments.has("--include-seen"), terminal);
}

/// The options for reading DATA as `model` takes it. If only its `rival` has a network, --network is meant for that.
LoadOptions suited_to(const Model& model, const Model& rival, LoadOptions loading) {
  loading.target = model.space();
  loading.memory = evaluation_budget(model, loading.memory);
  if (!model.space().has_network() && rival.space().has_network()) loading.features.network.reset();
  return loading;
}

/// The model of --against, if there is one. A model for another task is refused before the long work.
std::optional<Model> load_other(const Model& model, const Arguments& arguments, LoadOptions& loading) {
  const std::optional<std::string> path = arguments.text("--against");
  if (!path) return std::nullopt;
  for (const std::string& output : loading.outputs) check_output_path(output, std::vector{*path});
  Model other = Model::load(*path, loading.memory);
  if (&other.task() == &model.task()) return other;
  throw UsageError(fmt::format("--against needs a model for {} too, but {} is for {}", model.task().name,
                               printable(*path), other.task().name));
}

void run_eval(const Arguments& arguments, Terminal& terminal) {
  const EvaluationOptions options{read_abstention(arguments), !arguments.has("--include-seen"),
                                  arguments.text("--positive")};
  if (arguments.has("--against")) refuse_flags(arguments, {"--include-seen"}, "with --against, which would be unfair");
  if (arguments.has("--unseen-only")) refuse_flags(arguments, {"--include-seen"}, "with --unseen-only");
  read_format(arguments);  // A wrong one is refused before the long work.
  LoadOptions loading = read_load_options(arguments, report_outputs(arguments));
  loading.usual_part = Part::Test;
  const Model model = load_model(arguments, loading.memory);
  // Tasks on pixels have no kind of target to compare, so they are told apart by name.
  const std::optional<std::string> task = arguments.choice("--task");
  if (task && (loading.targets ? loading.targets != model.task().targets : task != model.task().name))
    throw UsageError(fmt::format("the model is for {}, so --task {} does not apply", model.task().name, *task));
  if (!model.task().sees_pixels) loading.targets = model.task().targets;
  loading.usual_label_column = model.target_column();
  const std::optional<Model> other = load_other(model, arguments, loading);
  if (model.task().sees_pixels) {
    const PixelEvaluation result = score_pixels(model, other, loading, arguments, terminal);
    return publish([&](Format format) { return report(result, format); }, arguments, terminal);
  }
  if (model.task().sees_images) {
    const Inspection inspection = score_good_parts(model, other, loading, arguments, terminal);
    return publish([&](Format format) { return report(inspection, format); }, arguments, terminal);
  }
  require_support_for(options.abstention, model);
  loading.classes = model.classes();
  const std::vector<std::string> paths(arguments.operands().begin() + 1, arguments.operands().end());
  const Features data = load_data(paths, suited_to(model, other.value_or(model), loading), terminal);
  Evaluation evaluation;
  if (other) {
    loading.memory.held += data.vectors.bytes();
    ProgressOnly again(terminal);
    const Features other_data = load_features(paths, suited_to(*other, model, loading), again);
    evaluation = evaluate_against(model, data, *other, other_data, options, terminal);
  } else {
    evaluation = evaluate(model, data, options, terminal);
  }
  publish([&](Format format) { return report(data, evaluation, format); }, arguments, terminal);
}

}  // namespace

Command eval_command() {
  OptionGroup data = reworded(data_options("test, or else val"), "--task", "The model's, which is the default");
  data.options.push_back(max_pixels_option());
  OptionGroup regions = region_options();
  regions.options.front().help +=
      ". For a good-parts model: a folder of the defects' masks, as KIND/NAME_mask.png, for the pixel AUROC (default: "
      "what a sheet's column of masks names, or a ground_truth beside test)";
  return {
      .name = "eval",
      .summary = "Score a model on labelled images, and choose its thresholds",
      .description =
          "Scores a model on labelled data: the error and its 95 % interval, each class's precision, recall and "
          "F1, and what each threshold for abstaining would do. Images of classes that the model does not know "
          "count as \"should be rejected\". Training images, their copies and the other images of their groups are "
          "left out, and counted. Two-class and good-parts models also get the ROC curve, misses and false alarms. "
          "A regression "
          "gets RMSE, MAE and R², and a multi-label model macro F1 and average precision. With --masks, a "
          "segmentation gets the IoU over all marked pixels, and a counting model F1 and the error of its counts.",
      .operands = {{"MODEL", "A file from svmtool train"}, data_operand()},
      .groups = {{"Evaluation",
                  {{"--against", Value::File, "OTHER_MODEL",
                    "Say whether MODEL is really better than this one, on what neither was trained on, and show "
                    "what it fixes and breaks"},
                   {.flag = "--unseen-only", .help = "Leave out what the model has seen in training (the default)"},
                   {.flag = "--include-seen", .help = "Also score what the model was trained on, which flatters it"},
                   format_option(),
                   {"--report", Value::File, "FILE.html",
                    "Also write a page with plots, and the images behind the mistakes"}}},
                 {"Good parts (for a model from train --good-only)",
                  {{"--good", Value::Text, "CLASS",
                    "The class of good parts; every other is a kind of defect (default: good, or else the class "
                    "that the model was trained on). none if all are defects"}}},
                 regions,
                 threshold_options(),
                 abstention_options(),
                 stored_network_options(),
                 data},
      .examples = {{"Score a model on a test folder", "photos.model test-photos"},
                   {"Is the new model better?", "new.model test-photos --against old.model"},
                   {"Score a segmentation, or a counting model", "cells.model test/images --masks test/masks"},
                   {"The folder has grown: score only what is new", "photos.model photos"},
                   {"Try a pair of thresholds", "photos.model test-photos --min-confidence 0.8 --max-novelty 2"}},
      .run = run_eval,
      .common = {"--against", "--include-seen", "--format", "--report", "--good", "--masks", "--threshold",
                 "--positive", "--min-confidence", "--max-novelty", "--part", "--label-column", "--group-column",
                 "--independent", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
