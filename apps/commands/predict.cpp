#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/advice.hpp"
#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/stdin_lines.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/error.hpp"
#include "svmtool/heat_maps.hpp"
#include "svmtool/model.hpp"
#include "svmtool/output.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

/// A copy that cannot be made is the failure of that input alone.
void sort_into(SortedCopies& copies, Answer& answer, const Model& model, const Abstention& abstention) {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) return;
  const bool unsure = !abstention.reason(prediction.confidence(), prediction.novelty).empty();
  try {
    if (answer.sample.path.empty()) throw Error("--sort-into copies files, but this row names none");
    copies.copy(answer.sample.path, unsure ? std::nullopt : std::optional(model.classes()[prediction.best]));
  } catch (const Error& error) {
    answer.prediction = {.failure = error};
  }
}

/// A row has no second line for advice. That about an image is left out, since a folder may repeat it many times.
Error in_one_line(const Error& failure) {
  const bool advised = failure.advice().empty() && !advice_for(failure).empty();
  return Error(with_flags(failure.what()) + (advised ? "; " + advice_for(failure) : ""));
}

/// Gives `prediction` the inputs in their order, with the lines of stdin in the place of "-".
void feed(PredictionStream& prediction, std::span<const std::string> inputs) {
  while (!inputs.empty()) {
    const std::size_t named = std::ranges::find(inputs, "-") - inputs.begin();
    prediction.answer(inputs.first(named));
    if (named == inputs.size()) break;
    for_arriving_lines([&](std::span<const std::string> paths) { prediction.answer(paths); });
    inputs = inputs.subspan(named + 1);
  }
  prediction.finish();
}

/// Inputs are not all known beforehand, so it is the name that keeps the page from replacing a picture.
void check_page_path(const std::string& path, const Arguments& arguments) {
  if (!path.ends_with(".html") && !path.ends_with(".htm")) arguments.refuse("--report", "a name that ends in .html");
  check_output_path(path, arguments.operands());
}

int run_predict(const Arguments& arguments, Terminal& terminal) {
  const PredictionWriter::Options output{read_format(arguments),
                                         arguments.whole_number("--top", 1, INT32_MAX).value_or(0),
                                         arguments.has("--scores"), read_abstention(arguments)};
  PredictionStream::Options options;
  read_extractor_options(arguments, options);
  options.shard = read_shard(arguments);
  options.encoding = arguments.text("--encoding").value_or("");
  options.memory = memory_budget(arguments);
  const Model model = load_model(arguments);
  if (!arguments.has("--threshold")) refuse_flags(arguments, {"--positive"}, "without --threshold");
  require_support_for(output.abstention, model);
  const PredictionWriter writer(model, output);
  std::optional<SortedCopies> copies;
  if (arguments.has("--sort-into")) copies.emplace(*arguments.text("--sort-into"));
  std::optional<HeatMapFolder> maps;
  if (arguments.has("--maps")) maps.emplace(model, *arguments.text("--maps"), arguments.operands());
  const std::optional<std::string> page_file = arguments.text("--report");
  if (page_file) check_page_path(*page_file, arguments);
  PredictionPage page(model, output.abstention);

  std::size_t answered = 0;
  std::size_t failed = 0;
  std::string first_failure;
  const auto receive = [&](std::span<const Answer> given) {
    std::vector<Answer> answers(given.begin(), given.end());
    if (maps) maps->write(answers);
    std::string lines;
    for (Answer& answer : answers) {
      if (copies) sort_into(*copies, answer, model, output.abstention);
      std::optional<Error>& failure = answer.prediction.failure;
      if (failure) failure = in_one_line(*failure);
      if (failure && failed++ == 0) first_failure = answer.sample.name() + ": " + failure->what();
      lines += writer.line(answer);
      if (page_file) page.add(answer);
      ++answered;
    }
    terminal.print(lines);
  };
  terminal.print(writer.header());
  PredictionStream prediction(model, options, receive, terminal);
  feed(prediction, std::span(arguments.operands()).subspan(1));
  if (page_file) write_file(*page_file, page.html());
  if (failed == 0) return 0;
  throw Error(failed == 1 ? first_failure
                          : fmt::format("{} of {} inputs failed, first {}", failed, answered, first_failure));
}

}  // namespace

Command predict_command() {
  return {
      .name = "predict",
      .program = "svmtool-predict",
      .summary = "Label new images with a model",
      .description =
          "Gives each input a row, in the order given. Confidence is the probability that the label is right, if "
          "the image belongs to a class that the model knows. Novelty shows when it may not: ordinary images score "
          "about 1. A good-parts model gives good or defect, a score whose threshold is 1, and a box around each "
          "defect. An input that cannot be read gets a row with the reason, and makes the exit status 1.",
      .operands = {{"MODEL", "A file from svmtool train"},
                   {"INPUT",
                    "An image, a folder (read at every depth), a table of paths, a feature file, or - for paths on "
                    "stdin, one on each line, each answered as it arrives",
                    /*repeats=*/true}},
      .groups = {{"Output",
                  {format_option({"table", "csv", "jsonl"}),
                   {"--top", Value::Text, "K", "Also list the K likeliest classes"},
                   {.flag = "--scores", .help = "Also give every class's decision value"},
                   {"--sort-into", Value::Folder, "DIR",
                    "Copy each image to DIR/LABEL, or to DIR/_unsure. Nothing is overwritten"},
                   {"--maps", Value::Folder, "DIR",
                    "For a good-parts model: write each picture with its heat map and boxes, as PNG"},
                   {"--report", Value::File, "FILE.html", "Also write a page that shows the pictures of each label"}}},
                 threshold_options(),
                 abstention_options(),
                 stored_network_options(),
                 {"Input",
                  {{"--shard", Value::Text, "K/N", "Answer only every N-th input, starting with the K-th"},
                   encoding_option(),
                   max_pixels_option()}}},
      .examples = {{"Label a folder", "photos.model new-photos"},
                   {"Sort it, and set aside what needs a person",
                    "photos.model new-photos --min-confidence 0.9 --max-novelty 2 --sort-into sorted"},
                   {"Find defects, and draw where they are", "parts.model todays-parts --maps maps"},
                   {"Keep one process open for a camera or a script", "photos.model - --format jsonl"}},
      .run = run_predict};
}

}  // namespace svmtool::cli
