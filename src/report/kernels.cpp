#include "document/wording.hpp"
#include "inspect/contents.hpp"
#include "report/parts.hpp"
#include "svmtool/report.hpp"

// The reports of `gram` and `boundary`.
namespace svmtool {
namespace {

/// The flags that give `kernel` in another command, with every digit.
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

std::string kernel_check_text(const Definiteness& found, const Features& data) {
  const std::string where =
      found.samples < data.samples.size()
          ? fmt::format("{} of the {}, drawn by the seed,", found.samples, count_of(data.samples.size(), data.noun()))
          : "this data";
  const Table table{
      {"matrix", "least eigenvalue"},
      "lr",
      {{"as it is", short_number(found.min_eigenvalue)}, {"centred", short_number(found.min_centred_eigenvalue)}},
      fmt::format("On {} the kernel is {}", where, definiteness_verdict(found))};
  return fmt::format("{}Values down to -{:.2g} count as 0, since the entries have single precision.\n",
                     render(table, Format::Table), found.tolerance);
}

std::string gram_json(const Features& data, const FixedKernel::Contents& fixed,
                      const std::optional<Definiteness>& check, std::span<const std::string> written) {
  OrderedJson parameters = parameters_json({fixed.kernel});
  parameters.erase("C");
  OrderedJson object{{"kernel", fixed.kernel.type->name},     {"parameters", parameters},
                     {"features", fixed.space.name},          {"block_weights", fixed.weighting.blocks},
                     {"samples", data.samples.size()},        {"columns", fixed.columns.rows()},
                     {"skipped", skipped_json(data.skipped)}, {"written", names_json(written)}};
  if (check) {
    object.update({{"checked_samples", check->samples},
                   {"positive_definite", check->positive_definite},
                   {"conditionally_positive_definite", check->conditionally_positive_definite},
                   {"min_eigenvalue", check->min_eigenvalue},
                   {"min_centred_eigenvalue", check->min_centred_eigenvalue},
                   {"tolerance", check->tolerance}});
  }
  return json_text(object, 1);
}

}  // namespace

std::string report(const Features& rows, const FixedKernel& fixed, const std::optional<Definiteness>& check,
                   const std::vector<std::string>& written, Format format) {
  require_format(format, {Format::Table, Format::Json}, "kernel check");
  if (format == Format::Json) return gram_json(rows, fixed.contents(), check, written);
  std::string text = fmt::format("{}, with {}\n", data_summary(rows), flags_that_fix(fixed.contents().kernel));
  if (check) text += '\n' + kernel_check_text(*check, rows);
  if (written.empty()) return text;
  return text + fmt::format("\nWrote {}: {} of {}\n", printable(join(written, " and ")),
                            count_of(rows.samples.size(), "row"), count_of(fixed.contents().columns.rows(), "value"));
}

std::string report(const Features& points, const DecisionMaps& plane, Format format) {
  require_format(format, {Format::Table, Format::Svg}, "boundary");
  if (format == Format::Svg) return boundary_svg(points, *plane.contents);
  Table table{
      {"kernel", "validation error %", "support vectors", "mistakes", "parameters"}, "lrrrl", {}, data_summary(points)};
  for (const DecisionMap& map : plane.contents->maps) {
    table.rows.push_back({std::string(map.chosen.kernel.type->name), percent(map.chosen.validation_error),
                          std::to_string(map.support_vectors.rows()), std::to_string(map.mistakes.size()),
                          parameter_ranges({&map.chosen, 1})});
  }
  return render(table, Format::Table);
}

}  // namespace svmtool
