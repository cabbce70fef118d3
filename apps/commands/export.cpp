#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/detection_options.hpp"
#include "commands/result_options.hpp"
#include "svmtool/model.hpp"
#include "svmtool/names.hpp"

namespace svmtool::cli {
namespace {

void run_export(const Arguments& arguments, Terminal& terminal) {
  const std::string output = *output_name(arguments, "--output", {".onnx"});
  if (!arguments.has("--threshold")) refuse_flags(arguments, {"--positive"}, "without --threshold");
  FeatureBudget memory{memory_budget(arguments)};
  const Model model = load_model(arguments, memory);
  try {
    model.export_onnx(output, arguments.text("--network"), terminal);
  } catch (const Error& error) {
    if (error.diagnosis().kind != Diagnosis::NotExportable) throw;
    const std::string& features = error.diagnosis().value;
    const std::filesystem::path other = std::filesystem::path(model.source()).replace_extension(features + ".model");
    throw Error(
        error.what(),
        fmt::format(
            "train the nearest such model on the same DATA:  svmtool train DATA --like {} --features {} -o {}{}",
            printable(shell_word(model.source())), features, printable(shell_word(other.string())),
            features == "rgb" ? "\n--features network usually makes far fewer mistakes than rgb" : ""));
  }
  std::error_code not_a_file;
  const std::uintmax_t bytes = std::filesystem::file_size(output, not_a_file);
  if (not_a_file) return;
  terminal.print(
      fmt::format("Wrote {} ({:.1f} {}B)\nIt takes {}\n", printable(output),
                  static_cast<double>(bytes) / (bytes < 1'000'000 ? 1e3 : 1e6), bytes < 1'000'000 ? 'k' : 'M',
                  model.space().extractor ? "image: uint8, RGB, batch x height x width x 3, of any size"
                                          : fmt::format("features: float32, batch x {}", model.space().dimensions())));
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Write a model as one ONNX file, for C#, Python, a browser or a phone",
          .description =
              "The file leads from pixels to the answer in standard operators, with the scaling, the network, the "
              "kernel, the calibration and the thresholds inside. Its input is image (uint8, RGB, batch x height x "
              "width x 3, of any size), or features for a table. A classifier gives probabilities and label, a "
              "position in the list classes of the file's metadata. A regression gives value, low and high; a "
              "multi-label model probabilities and labels; and a good-parts model score, label and patches. The "
              "model's features must be rgb, network, tuned or a table's.",
          .operands = {{"MODEL", "A file from svmtool train"}},
          .groups = {{"Output", {output_option("FILE.onnx", "The file to write")}},
                     threshold_options(),
                     without(stored_network_options(), {"--no-cache", "--cache-size"})},
          .examples = {{"A model that was trained with --features network", "photos.model -o photos.onnx"},
                       {"A good-parts model, with another threshold", "parts.model --threshold 1.2 -o parts.onnx"}},
          .run = run_export};
}

}  // namespace svmtool::cli
