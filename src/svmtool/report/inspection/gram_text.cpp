#include <fmt/format.h>

#include "svmtool/base/text.hpp"
#include "svmtool/report/inspection/gram_report.hpp"
#include "svmtool/report/table.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

/// With every digit, so that they give the same kernel in another command.
std::string flags_that_fix(const Kernel& kernel) {
  std::string flags = fmt::format("--kernel {}", kernel.type->name);
  for (const Parameter parameter : kernel.type->parameters()) {
    flags += fmt::format(" --{} {}", info(parameter).name, kernel.parameters[parameter]);
  }
  return flags;
}

const char* definiteness_verdict(const Definiteness& found) {
  if (found.positive_definite) return "positive definite, and so conditionally positive definite too.";
  if (found.conditionally_positive_definite) {
    return "conditionally positive definite, but not positive definite. That is enough for an SVM with a bias term.";
  }
  return "neither positive definite nor conditionally so. An SVM's problem is then not convex.";
}

std::string kernel_check_text(const KernelCheck& check, const Dataset& data) {
  const Definiteness& found = check.definiteness;
  const std::string where =
      check.samples < data.samples.size()
          ? fmt::format("{} of the {}, drawn by the seed,", check.samples, count_of(data.samples.size(), data.noun()))
          : "this data";
  const Table table{
      {"matrix", "least eigenvalue"},
      "lr",
      {{"as it is", short_number(found.min_eigenvalue)}, {"centred", short_number(found.min_centred_eigenvalue)}},
      fmt::format("On {} the kernel is {}", where, definiteness_verdict(found))};
  return fmt::format("{}Values down to -{:.2g} count as 0, since the entries have single precision.\n",
                     render(table, Format::Table), found.tolerance);
}

}  // namespace

std::string gram_text(const GramReport& report) {
  const Dataset& data = report.data;
  std::string text = fmt::format("{}, with {}\n", data_summary(data, number_classes(data.samples).classes.size()),
                                 flags_that_fix(report.fixed.kernel));
  if (report.check) text += '\n' + kernel_check_text(*report.check, data);
  if (!report.written.empty()) {
    text += fmt::format("\nWrote {}: {} of {}\n", printable(join(report.written, " and ")),
                        count_of(data.samples.size(), "row"), count_of(report.fixed.features.rows(), "value"));
  }
  return text;
}

}  // namespace svmtool
