#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "cli/lists.hpp"
#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/result_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/error.hpp"
#include "svmtool/features.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kGramKernel = "log";

/// `kernel_options`, reworded for a command that searches nothing.
OptionGroup fixed_kernel_options() {
  OptionGroup group = kernel_options(kGramKernel);
  group.title = "Kernel (one value each; a parameter left out gets its usual value, which is printed)";
  for (Option& option : group.options) {
    if (option.flag == "--kernel") {
      option.placeholder = "NAME";
      option.choices = kernel_names();
      option.help = fmt::format("{} (default: {})", join(option.choices, ", "), kGramKernel);
    }
    if (option.flag == "-C") option.help = "Has no effect on the matrix; accepted so that train's flags can be reused";
    if (option.flag == "--beta") option.help = "Exponent of power and log: above 0, and here it may exceed 2";
  }
  group.options.push_back(
      {"--mix", Value::Text, "X", fmt::format("The share of rich in deep, between 0 and 1 (default: {})", kUsualMix)});
  group.options.push_back(standardize_option());
  return group;
}

/// The data that the kernel is fitted on, and whose samples are the columns: TRAIN, or else DATA.
Features load_columns(const Arguments& arguments, LoadOptions loading, Terminal& terminal) {
  const std::optional<std::string> against = arguments.text("--against");
  if (!against) {
    if (arguments.has("--against-labels")) throw UsageError("--against-labels goes only with --against");
    return load_data(arguments.operands(), loading, terminal);
  }
  loading.part.reset();  // --part applies to DATA, not to TRAIN.
  loading.labels_file = arguments.text("--against-labels").value_or("");
  return load_data({*against}, loading, terminal);
}

void run_gram(const Arguments& arguments, Terminal& terminal) {
  const FixedKernelOptions options{read_kernel_grid(arguments, kGramKernel), read_frozen_sets(arguments),
                                   read_seed(arguments), arguments.number("--mix", 0, 1).value_or(kUsualMix),
                                   arguments.has("--standardize")};
  const Format format = read_format(arguments);
  const std::optional<std::string> output = arguments.text("--output");
  LoadOptions loading =
      read_load_options(arguments, output ? FixedKernel::file_paths(*output) : std::vector<std::string>());
  for (const std::string& path : loading.outputs) {
    check_output_path(
        path, std::vector{arguments.text("--against").value_or(""), arguments.text("--against-labels").value_or("")});
  }
  output_name(arguments, "--output", {".npy", ".gram", ".txt"});
  if (loading.outputs.size() == 2) {
    check_output_path(loading.outputs[0], {}, OutputKind::Matrix);
    check_output_path(loading.outputs[1], {}, OutputKind::MatrixLabels);
  } else if (output) {
    check_output_path(*output, arguments.operands(), OutputKind::KernelMatrix);
  }
  loading.memory.work = FixedKernel::work_bytes;
  options.validate();
  if (arguments.numbers("-C").size() > 1) throw UsageError("-C takes one value here, since nothing is searched");

  Features data = load_columns(arguments, loading, terminal);
  const FixedKernel fixed(data, options);
  loading.target = fixed.space();
  if (arguments.has("--against")) {
    loading.usual_part = Part::Test;
    loading.memory.held += 2 * data.vectors.bytes();
    data = {};
    data = load_data(arguments.operands(), loading, terminal);
  }

  std::optional<Definiteness> check;
  if (arguments.has("--check") || !output) check = fixed.check(data);
  if (output) fixed.write(data, *output, terminal);
  terminal.print(report(data, fixed, check, loading.outputs, format));
  if (arguments.has("--mix")) warn_of_idle_options(arguments, data, terminal);
}

}  // namespace

Command gram_command() {
  return {
      .name = "gram",
      .summary = "Check whether a kernel is positive definite, or export its matrix",
      .description =
          "Computes one kernel between every two samples, with the scale and the block weights that train would use. "
          "The eigenvalues of that matrix tell whether the kernel is positive definite on this data, conditionally so, "
          "or neither. The matrix can be written for libsvm's own tools, or for NumPy.",
      .operands = {data_operand()},
      .groups = {{"Matrix",
                  {{.flag = "--check",
                    .help = fmt::format("Judge the kernel on at most {} of the samples (the default without -o)",
                                        kMostCheckedSamples)},
                   {"--output", Value::File, "FILE", "Write the matrix: as .npy, or else for svm-train -t 4", {}, "-o"},
                   {"--against", Value::File, "TRAIN",
                    "Make test rows: the columns, the scale and the numbers of the classes come from TRAIN"},
                   {"--against-labels", Value::File, "FILE", "The labels of TRAIN, if that is a .npy matrix"},
                   format_option({"table", "json"})}},
                 feature_options(),
                 network_options(),
                 fixed_kernel_options(),
                 data_options()},
      .examples = {{"See the power kernel fail beyond beta = 2", "photos --kernel power --beta 3 --check"},
                   {"A matrix for svm-train -t 4", "train --kernel log -o train.gram"},
                   {"The rows for svm-predict", "test --kernel log --against train -o test.gram"}},
      .run = run_gram,
      .common = {"--check", "--output", "--against", "--format", "--features", "--kernel", "--beta", "--sigma",
                 "--standardize", "--threads", "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
