#include <fmt/format.h>

#include <cstdint>

#include "commands/commands.hpp"
#include "commands/data_options.hpp"
#include "commands/labelling_options.hpp"
#include "commands/result_options.hpp"
#include "commands/training_options.hpp"
#include "svmtool/audit.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/output.hpp"
#include "svmtool/report.hpp"
#include "svmtool/training.hpp"

namespace svmtool::cli {
namespace {

constexpr const char* kAuditKernel = "log";

void run_audit(const Arguments& arguments, Terminal& terminal) {
  CvOptions options{read_training_options(arguments, kAuditKernel)};
  options.folds = arguments.whole_number("--folds", 2, INT32_MAX).value_or(options.folds);
  read_format(arguments);  // A wrong one is refused before the long work.
  LoadOptions loading = read_load_options(arguments, report_outputs(arguments));
  loading.memory = cv_budget(options);
  loading.usual_part = Part::All;  // Copies between train and test do the most harm.
  allow_no_labels(arguments, loading, terminal);

  const Features data = load_data(arguments.operands(), loading, terminal);
  const Audit found = audit(data, options, terminal);
  publish([&](Format format) { return report(data, found, format); }, arguments, terminal);
  if (loading.need_labels) warn_of_idle_options(arguments, data, terminal);
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .summary = "Find duplicates, likely wrong labels, shortcuts and unreadable files",
          .description =
              "Lists exact duplicates and re-saved, resized, mirrored, turned or cropped copies, and marks those that "
              "cross classes. Then it "
              "predicts each sample with a model that has not seen it, and lists the labels that it confidently "
              "doubts. It says if the pictures' borders, sizes or file formats give the class away. "
              "A folder without classes gets its duplicates alone. It changes no file.",
          .operands = {any_data_operand()},
          .groups = {{"Audit",
                      {{"--folds", Value::Text, "N",
                        fmt::format("Folds by which labels are judged (default: {})", CvOptions().folds)},
                       format_option({"table", "json"}),
                       {"--report", Value::File, "FILE.html", "Also write a page that shows the images"},
                       no_labels_option()}},
                     feature_options(),
                     searched_network_options(),
                     kernel_options(kAuditKernel),
                     without(training_options(), {"--epsilon"}),
                     data_options("all")},
          .examples = {{"Check a set before training on it", "photos --features deep --report audit.html"},
                       {"Every finding, for a script", "photos --features deep --format json"}},
          .run = run_audit,
          .common = {"--format", "--report", "--features", "--label-column", "--group-column", "--part", "--threads",
                     "--memory", "--quiet"}};
}

}  // namespace svmtool::cli
