#include <fmt/format.h>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/result_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/report/cv_report.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kDefaultKernels = "rbf,laplace,power,log";

int run_cv(const Arguments& arguments, Terminal& terminal) {
  CvOptions options{read_training_options(arguments, kDefaultKernels)};
  options.folds = arguments.whole_number("--folds", 2, INT32_MAX).value_or(options.folds);
  options.repeats = arguments.whole_number("--repeats", 1, 1000).value_or(options.repeats);
  options.validate();
  const Format format = read_format(arguments);
  LoadOptions loading = read_load_options(arguments);
  loading.memory = training_budget(options.training.memory);

  const Dataset data = load_dataset(arguments.operands(), loading, terminal);
  const LabelledData labelled(data);
  CvReport report{data, options, cross_validate(labelled, loading.features.sets, options, terminal)};
  report.verdict = compare_rows(report.result, labelled, options);
  report.data_arguments = arguments.operands();
  if (arguments.has("--labels"))
    report.data_arguments.insert(report.data_arguments.end(), {"--labels", loading.labels_file});

  terminal.print(format == Format::Json ? cv_json(report) : cv_text(report, format));
  hint_at_rich(arguments, data, terminal);
  return 0;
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
          "search on "
          "the training part picks the parameters: its error is the validation error. The model then meets the "
          "held-out "
          "part once: that is the test error, the figure to trust. A verdict says whether the best row really beats "
          "the others.",
      .operands = {data_operand()},
      .groups = {{"Cross-validation",
                  {{"--folds", Value::Text, "N", fmt::format("Outer folds (default: {})", defaults.folds)},
                   {"--repeats", Value::Text, "N",
                    fmt::format("Repeat with other folds, for a steadier estimate (default: {})", defaults.repeats)},
                   format_option()}},
                 feature_options(),
                 kernel_options(kDefaultKernels),
                 training_options(),
                 data_options()},
      .examples = {{"The error table of four kernels", "photos"},
                   {"Is texture worth it? Both feature sets on the same folds",
                    "photos --features rgb,rich --kernel log --repeats 3"},
                   {"Your own features, and a table for a paper", "measurements.csv --kernel all --format latex"}},
      .run = run_cv};
}

}  // namespace svmtool::cli
