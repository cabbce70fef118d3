#include <fmt/format.h>

#include <string>

#include "base/phrases.hpp"
#include "data/labels.hpp"
#include "report/text/table.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/features.hpp"
#include "svmtool/inspect.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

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

std::string kernel_check_text(const KernelCheck& check, const Features& data) {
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

std::string gram_text(const Features& data, const GramResult& result) {
  std::string text = fmt::format("{}, with {}\n", data_summary(data, number_classes(data.samples).classes.size()),
                                 flags_that_fix(result.fixed.kernel()));
  if (result.check) text += '\n' + kernel_check_text(*result.check, data);
  if (!result.written.empty()) {
    text += fmt::format("\nWrote {}: {} of {}\n", printable(join(result.written, " and ")),
                        count_of(data.samples.size(), "row"), count_of(result.fixed.column_count(), "value"));
  }
  return text;
}

std::string boundary_text(const Features& points, const DecisionMaps& plane) {
  Table table{{"kernel", "validation error %", "support vectors", "mistakes", "parameters"},
              "lrrrl",
              {},
              data_summary(points, plane.classes.size())};
  for (const DecisionMap& map : plane.maps) {
    table.rows.push_back({std::string(map.chosen.kernel.type->name), percent(map.chosen.validation_error),
                          std::to_string(map.support_vectors.rows()), std::to_string(map.mistakes.size()),
                          parameter_ranges({&map.chosen, 1})});
  }
  return render(table, Format::Table);
}

}  // namespace svmtool
