#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/advice.hpp"
#include "cli/stdin_lines.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "commands/watching.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/heat_maps.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"
#include "svmtool/prediction.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

/// Copies the image into the folder of each of its labels. If a copy cannot be made, only that input fails.
void sort_into(SortedCopies& copies, Answer& answer, const Model& model, const Abstention& abstention) {
  const Prediction& prediction = answer.prediction;
  if (prediction.failure) return;
  const bool unsure = !abstention.reason(prediction.confidence(), prediction.novelty).empty();
  try {
    if (answer.sample.path.empty()) throw Error("--sort-into copies files, but this row names none");
    if (answer.sample.time) throw Error("--sort-into copies files, and a frame of a video is none");
    const auto* several = std::get_if<std::vector<ClassId>>(&prediction.answer);
    const std::vector<ClassId> labels = several != nullptr ? *several : std::vector{prediction.best()};
    if (labels.empty()) copies.copy(answer.sample.path, "_none");
    for (const ClassId label : labels)
      copies.copy(answer.sample.path, unsure ? std::nullopt : std::optional(model.classes()[label]));
  } catch (const Error& error) {
    answer.prediction = {.failure = error};
  }
}

/// Counts failed and unfamiliar inputs, for the messages after the last row.
class Summary {
 public:
  /// Also rewrites the answer's failure, if it has one, as the one line that its row gives.
  void count(Answer& answer) {
    ++answered_;
    far_ += answer.prediction.novelty > kFarNovelty ? 1 : 0;
    std::optional<Error>& failure = answer.prediction.failure;
    if (!failure) return;
    // Among the inputs that need more memory, the largest is reported, since its budget is enough for all.
    const bool is_largest = failure->diagnosis().bytes > most_bytes_;
    most_bytes_ = std::max(most_bytes_, failure->diagnosis().bytes);
    failure = in_one_line(*failure);
    if (failed_++ == 0 || is_largest) failure_ = answer.sample.name() + ": " + failure->what();
  }

  /// Throws if any input failed.
  void close(const Abstention& abstention, Terminal& terminal) const {
    if (far_ > 0 && !abstention.max_novelty) {
      terminal.warning(
          {fmt::format("{0} of {1} inputs {2} far from all training data (novelty over {3}), so confidence "
                       "says little there; --max-novelty {3} gives such inputs no label",
                       far_, answered_, far_ == 1 ? "is" : "are", kFarNovelty)});
    }
    if (failed_ == 0) return;
    throw Error(failed_ == 1 ? failure_
                             : fmt::format("{} of {} inputs failed, {} {}", failed_, answered_,
                                           most_bytes_ > 0 ? "among them" : "first", failure_));
  }

 private:
  std::size_t answered_ = 0;
  std::size_t far_ = 0;
  std::size_t failed_ = 0;
  std::size_t most_bytes_ = 0;
  std::string failure_;
};

/// Answers the images of `folder`, except the copies that sorting has put there.
void feed_originals(PredictionStream& prediction, const std::string& folder, const SortedCopies& copies,
                    bool is_only_input, const Model& model, Terminal& terminal) {
  std::vector<Sample> images = read_dataset(folder, {.need_labels = false}, terminal).samples;
  if (images.empty()) return prediction.answer(std::span(&folder, 1));  // The folder gets a row that says so.
  std::vector<std::string> files(images.size());
  std::ranges::transform(images, files.begin(), &Sample::path);
  const std::set<std::string> sorted = copies.copies_among(files, folder, is_only_input, model.classes());
  const std::size_t count = std::erase_if(images, [&](const Sample& one) { return sorted.contains(one.path); });
  if (count > 0)
    terminal.note(fmt::format("{}: left out the copies of an earlier --sort-into ({})", printable(folder), count));
  prediction.answer(images);
}

/// Gives `prediction` the inputs in their order, with the lines of stdin in the place of "-".
void feed(PredictionStream& prediction, std::span<const std::string> inputs, const std::optional<SortedCopies>& copies,
          const Model& model, Terminal& terminal) {
  const bool is_only_input = inputs.size() == 1;
  const auto is_special = [&](const std::string& input) { return input == "-" || (copies && copies->lies_in(input)); };
  while (!inputs.empty()) {
    const std::size_t named = std::ranges::find_if(inputs, is_special) - inputs.begin();
    prediction.answer(inputs.first(named));
    if (named == inputs.size()) break;
    if (inputs[named] == "-") {
      for_arriving_lines([&](std::span<const std::string> paths) { prediction.answer(paths); });
    } else {
      feed_originals(prediction, inputs[named], copies.value(), is_only_input, model, terminal);
    }
    inputs = inputs.subspan(named + 1);
  }
  prediction.finish();
}

/// Inputs are not all known beforehand, so only the ending .html keeps the page from replacing an image.
void check_page_path(const std::string& path, const Arguments& arguments) {
  if (!path.ends_with(".html") && !path.ends_with(".htm")) arguments.refuse("--report", "a name that ends in .html");
  check_output_path(path, arguments.operands(), OutputKind::Report);
}

/// A watch never returns to an image that has a row. So if its copy or map cannot be written, this throws instead.
void require_delivered(const Answer& given, const Answer& delivered) {
  std::error_code ignored;
  const std::optional<Error>& failure = delivered.prediction.failure;
  if (failure && !given.prediction.failure && std::filesystem::exists(given.sample.path, ignored))
    throw Error(*failure);
}

/// Whether the rows need columns for frames. Throws if the options do not suit that.
bool has_videos(const Arguments& arguments, std::span<const std::string> inputs) {
  if (std::ranges::any_of(inputs, names_a_video)) {
    refuse_flags(arguments, {"--sort-into"}, "to a video, whose frames are no files");
    return true;
  }
  if (std::ranges::count(inputs, "-") == 0) refuse_flags(arguments, {"--every"}, "without a video, named by itself");
  return arguments.has("--every");
}

void run_predict(const Arguments& arguments, Terminal& terminal) {
  const std::span inputs = std::span(arguments.operands()).subspan(1);
  PredictionWriter::Options output = read_answer_options(arguments, read_format(arguments));
  output.evidence = arguments.has("--maps");
  output.frames = has_videos(arguments, inputs);
  PredictionStream::Options options;
  read_extractor_options(arguments, options);
  options.evidence = arguments.has("--maps") || arguments.has("--report");
  options.shard = read_shard(arguments);
  options.every = arguments.whole_number("--every", 1, INT32_MAX).value_or(1);
  read_table_options(arguments, options.reading);
  options.memory.bytes = memory_budget(arguments);
  const Model model = load_model(arguments, options.memory);
  require_support_for(output, model);
  const PredictionWriter writer(model, output);
  std::optional<SortedCopies> copies;
  if (arguments.has("--sort-into")) copies.emplace(*arguments.text("--sort-into"));
  std::optional<HeatMapFolder> maps;
  if (arguments.has("--maps")) maps.emplace(model, *arguments.text("--maps"), arguments.operands());
  const std::optional<std::string> page_file = arguments.text("--report");
  if (page_file) check_page_path(*page_file, arguments);
  PredictionPage page(model, output.abstention, {inputs.begin(), inputs.end()});

  // The header waits for the first rows, so that an error that stops all work leaves stdout empty.
  std::string header = writer.header();
  Summary summary;
  const auto receive = [&](std::span<const Answer> given) {
    std::vector<Answer> answers(given.begin(), given.end());
    if (maps) maps->write(answers);
    std::string lines;
    for (Answer& answer : answers) {
      if (copies) sort_into(*copies, answer, model, output.abstention);
      if (arguments.has("--watch")) require_delivered(given[&answer - answers.data()], answer);
      summary.count(answer);
      lines += writer.line(answer);
      if (page_file) page.add(answer);
    }
    terminal.print(std::exchange(header, "") + lines);
  };
  if (arguments.has("--watch")) {
    watch(model, options, arguments, std::exchange(header, ""), receive, terminal);
  } else {
    // A program that writes paths to stdin may read the header first.
    if (std::ranges::count(inputs, "-") > 0) terminal.print(std::exchange(header, ""));
    PredictionStream prediction(model, options, receive, terminal);
    feed(prediction, inputs, copies, model, terminal);
    terminal.print(header);  // In case there were no rows.
  }
  if (page_file) write_file(*page_file, page.html(), OutputKind::Report);
  summary.close(output.abstention, terminal);
}

}  // namespace

Command predict_command() {
  OptionGroup output{
      "Output",
      {format_option({"table", "csv", "jsonl"}),
       {"--sort-into", Value::Folder, "DIR",
        "Copy each image to DIR/LABEL, or to DIR/_unsure or DIR/_none. Nothing is overwritten"},
       {"--maps", Value::Folder, "DIR",
        "Write each picture as a PNG that shows where the evidence for its answer lies, if the model has "
        "the network; or with its defects, or its counted objects"},
       {"--report", Value::File, "FILE.html",
        "Also write a gallery by label and confidence, with the unsure and unfamiliar pictures apart"}}};
  const std::vector<Option> additions = answer_options();
  output.options.insert(output.options.begin() + 1, additions.begin(), additions.end());
  OptionGroup input = table_options("all");
  input.title = "Input";
  input.options.insert(
      input.options.begin(),
      {{.flag = "--watch",
        .help = "Keep watching the folders until Ctrl+C, and answer each picture once, when it is completely written. "
                "If the rows are appended to a file with >>, a restart goes on where that file ends"},
       {"--every", Value::Text, "N", "Of a video, answer only every N-th frame"}});
  input.options.push_back({"--shard", Value::Text, "K/N", "Answer only every N-th input, starting with the K-th"});
  input.options.push_back(max_pixels_option());
  return {
      .name = "predict",
      .program = "svmtool-predict",
      .summary = "Label new images, videos or a watched folder with a model",
      .description =
          "Gives each input a row, in the order given. Confidence is the probability that the label is right, if "
          "the image belongs to a class that the model knows. Novelty shows when it may not: ordinary images score "
          "about 1. A good-parts model gives good or defect, a score whose threshold is 1, and boxes around the worst "
          "places. A regression gives a value and its 90 % interval, and a multi-label model any number of labels. A "
          "counting model gives the count, and in jsonl each object's position. A segmentation gives each class's "
          "share; svmtool map draws it. An "
          "input that cannot be read gets a row with the reason, and makes the exit status 1.",
      .operands = {{"MODEL", "A file from svmtool train"},
                   {"INPUT",
                    "An image, a video, a folder (its images, at every depth), a sheet that names images, a feature "
                    "file, or - for paths on stdin, one on each line, each answered as it arrives",
                    /*repeats=*/true}},
      .groups = {output, threshold_options(), abstention_options(), stored_network_options(), input},
      .examples = {{"Label a folder", "photos.model new-photos"},
                   {"Sort it, and set aside what needs a person",
                    "photos.model new-photos --min-confidence 0.9 --max-novelty 2 --sort-into sorted"},
                   {"See what in each picture decided", "photos.model new-photos --maps why"},
                   {"Find defects, and draw where they are", "parts.model todays-parts --maps maps"},
                   {"Count objects, and draw a ring around each", "nuclei.model slides --maps marked"},
                   {"A probability for each class, for a spreadsheet",
                    "photos.model test.csv --probabilities --format csv"},
                   {"Every tenth frame of a video", "photos.model line.mp4 --every 10 --format csv"},
                   {"Follow a folder that a camera fills", "photos.model --watch incoming --format csv >> answers.csv"},
                   {"Keep one process open for a camera or a script", "photos.model - --format jsonl"}},
      .run = run_predict,
      .common = {"--format", "--top", "--probabilities", "--sort-into", "--maps", "--report", "--threshold",
                 "--min-confidence", "--max-novelty", "--watch", "--every", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
