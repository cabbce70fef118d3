#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/result_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kDefaultKernels = "rbf,laplace,power,log";

/// Only the error plot can be checked before the long work: the names of the other figures depend on the result.
void prepare_figure_folder(const std::string& folder, const std::vector<std::string>& inputs) {
  prepare_output_folder(folder);
  check_output_path(folder + "/errors.svg", inputs, OutputKind::Figure);
  check_output_path(folder + "/errors.csv", inputs, OutputKind::FigureNumbers);
}

void write_figures(std::vector<Output> files, const std::string& folder, const std::vector<std::string>& inputs) {
  for (Output& file : files) check_output_path(file.path.insert(0, folder + '/'), inputs);
  write_files(files);
}

void run_cv(const Arguments& arguments, Terminal& terminal) {
  CvOptions options{read_training_options(arguments, kDefaultKernels)};
  options.folds = arguments.whole_number("--folds", 2, INT32_MAX).value_or(options.folds);
  options.repeats = arguments.whole_number("--repeats", 1, 1000).value_or(options.repeats);
  const std::optional<std::string> figures = arguments.text("--figures");
  options.calibrated = arguments.has("--report") || figures;
  options.curve = arguments.has("--curve");
  options.validate();
  read_format(arguments);                                              // A wrong one is refused before the long work.
  if (figures) prepare_figure_folder(*figures, arguments.operands());  // First, because the page may go there too.
  const std::vector<std::string> outputs = report_outputs(arguments);
  if (learns_pixels(arguments, terminal)) {
    refuse_flags(arguments, {"--curve"}, "to pixels");
    const PixelEvaluation result = cross_validate_pixels(arguments.operands(), read_pixel_options(arguments, outputs),
                                                         options.folds, options.repeats, terminal);
    publish([&](Format format) { return report(result, format); }, arguments, terminal,
            [&] {
              if (figures) write_figures(figure_files(result), *figures, data_words(arguments));
            });
    return hint_at_deep_features(arguments, terminal);
  }
  LoadOptions loading = read_load_options(arguments, outputs, /*trains=*/true);
  loading.memory = cv_budget(options);

  const Features data = load_data(arguments.operands(), loading, terminal);
  const CvResult result = cross_validate(data, options, terminal);
  publish([&](Format format) { return report(data, result, format, data_words(arguments)); }, arguments, terminal,
          [&] {
            if (figures) write_figures(figure_files(data, result), *figures, data_words(arguments));
          });
  warn_of_idle_options(arguments, data, terminal);
  const CvRow& best = result.rows[result.best];
  const auto balanced = best.metrics.figures.find("balanced_accuracy");
  if (balanced != best.metrics.figures.end() && !options.training.balanced &&
      balanced->second < 0.9 - best.test_error.mean) {
    terminal.note("the rare classes fare much worse than the error suggests; try --class-weight balanced");
  }
}

}  // namespace

Command cv_command() {
  const CvOptions defaults;
  return {
      .name = "cv",
      .program = "svmtool-crossval",
      .summary = "Estimate the error by cross-validation, and compare kernels and features",
      .description =
          "Estimates how often a model would be wrong on new images, by nested cross-validation. In each fold, a "
          "search on the training part picks the parameters: its error is the validation error. The model then meets "
          "the held-out part once: that is the test error, the figure to trust. A verdict says whether the best row "
          "really beats the others. A model of good parts is tested with svmtool train and svmtool eval instead.",
      .operands = {data_operand()},
      .groups =
          {{"Cross-validation",
            {{"--folds", Value::Text, "N", fmt::format("Outer folds (default: {})", defaults.folds)},
             {"--repeats", Value::Text, "N",
              fmt::format("Repeat with other folds, for a steadier estimate (default: {})", defaults.repeats)},
             {.flag = "--curve",
              .help = "Also give the error from fewer labels, and say whether more are likely to help"},
             format_option(),
             {"--report", Value::File, "FILE.html", "Also write a page with plots, and the images behind the mistakes"},
             {"--figures", Value::Folder, "DIR", "Also write each plot as an SVG file, with its numbers as CSV"}}},
           feature_options(),
           searched_network_options(),
           tuning_options(),
           kernel_options(kDefaultKernels),
           training_options(),
           miss_rate_options(),
           region_options(),
           data_options()},
      .examples = {{"The error table of four kernels, on the best features", "photos --features auto"},
                   {"Is the network worth it? Both feature sets on the same folds",
                    "photos --features rich,deep --kernel log --repeats 3"},
                   {"See the mistakes, their evidence, and whether more labels would help",
                    "photos --features deep --curve --report photos.html"},
                   {"Numbers, such as counts", "counts.csv --task regression --features rich"},
                   {"Pictures that have several labels, or none", "tags.csv --task multi-label --features deep"},
                   {"How well every pixel is classified, from masks or strokes",
                    "images --masks masks --features filters,deep"},
                   {"Your own features, and a table for a paper", "measurements.csv --kernel all --format latex"}},
      .run = run_cv,
      .common = {"--folds", "--repeats", "--format", "--report", "--features", "--kernel", "--class-weight",
                 "--background", "--positive", "--masks", "--task", "--label-column", "--group-column",
                 "--group-pattern", "--independent", "--curve", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
