#include "commands/result_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/lists.hpp"
#include "svmtool/error.hpp"
#include "svmtool/output.hpp"

namespace svmtool::cli {

Option format_option(std::vector<std::string> formats) {
  const std::string help = fmt::format("{} (default: {})", join(formats, ", "), formats.front());
  return {"--format", Value::Text, "FORMAT", help, std::move(formats)};
}

Format read_format(const Arguments& arguments) {
  const Choices<Format> formats{{"table", Format::Table}, {"json", Format::Json},         {"jsonl", Format::Json},
                                {"csv", Format::Csv},     {"markdown", Format::Markdown}, {"latex", Format::Latex}};
  return arguments.choice("--format", formats).value_or(Format::Table);
}

std::optional<std::string> output_name(const Arguments& arguments, const std::string& flag,
                                       const std::vector<std::string>& endings) {
  std::optional<std::string> name = arguments.text(flag);
  std::string ending = std::filesystem::path(name.value_or("")).extension().string();
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  if (!name || !names_a_format(*name) || std::ranges::count(endings, ending) > 0) return name;
  check_output_path(*name, arguments.operands());  // If it is an input, that is the greater danger.
  arguments.refuse(flag, "a name that ends in " + join(endings, " or "));
}

std::vector<std::string> report_outputs(const Arguments& arguments) {
  const std::optional<std::string> page = output_name(arguments, "--report", {".html"});
  if (!page) return {};
  check_output_path(*page, arguments.operands(), OutputKind::Report);
  return {*page};
}

void publish(const Report& text, const Arguments& arguments, Terminal& terminal,
             const std::function<void()>& write_more) {
  // Files come first: a reader that closes stdout early ends the program.
  try {
    if (const auto page = arguments.text("--report")) write_file(*page, text(Format::Html), OutputKind::Report);
    if (write_more) write_more();
  } catch (const Error&) {
    terminal.print(text(read_format(arguments)));
    throw;
  }
  terminal.print(text(read_format(arguments)));
}

OptionGroup abstention_options() {
  return {"Abstaining (svmtool eval shows what each threshold would do)",
          {{"--min-confidence", Value::Text, "P",
            "Give no label if its probability is below P, from 0 to 1: \"uncertain\""},
           {"--max-novelty", Value::Text, "X",
            "Give no label if the image is over X times as far from its class as training images are from each other: "
            "\"unfamiliar\". Ordinary images score about 1; try 2"}}};
}

Abstention read_abstention(const Arguments& arguments) {
  return {arguments.number("--min-confidence", 0, 1), arguments.number("--max-novelty", 0, HUGE_VAL)};
}

std::vector<Option> answer_options() {
  return {{"--top", Value::Text, "K", "Also list the K likeliest classes"},
          {.flag = "--probabilities", .help = "Also give every class's probability, under its name"},
          {.flag = "--scores", .help = "Also give every class's decision value"}};
}

PredictionWriter::Options read_answer_options(const Arguments& arguments, Format format) {
  if (!arguments.has("--threshold")) refuse_flags(arguments, {"--positive"}, "without --threshold");
  return {format, arguments.whole_number("--top", 1, INT32_MAX).value_or(0), arguments.has("--scores"),
          read_abstention(arguments), arguments.has("--probabilities")};
}

void require_support_for(const PredictionWriter::Options& options, const Model& model) {
  if (options.probabilities && model.task().settings.contains("min_confidence") && !model.gives_confidence())
    throw Error("the model gives no probabilities", "leave out --probabilities");
  require_support_for(options.abstention, model);
}

void require_support_for(const Abstention& rule, const Model& model) {
  if (rule.min_confidence && !model.gives_confidence())
    throw Error("the model gives no confidence", "leave out --min-confidence");
  if (rule.max_novelty && !model.gives_novelty()) throw Error("the model gives no novelty", "leave out --max-novelty");
}

}  // namespace svmtool::cli
