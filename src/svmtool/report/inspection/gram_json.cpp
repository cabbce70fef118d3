#include "svmtool/report/inspection/gram_report.hpp"
#include "svmtool/report/json_values.hpp"

namespace svmtool {

std::string gram_json(const GramReport& report) {
  Json parameters = parameters_json(report.fixed.kernel, /*cost=*/0);
  parameters.erase("C");
  Json document{{"kernel", report.fixed.kernel.type->name},     {"parameters", parameters},
                {"features", report.fixed.space.name},          {"block_weights", report.fixed.block_weights},
                {"samples", report.data.samples.size()},        {"columns", report.fixed.features.rows()},
                {"skipped", skipped_json(report.data.skipped)}, {"written", names_json(report.written)}};
  if (report.check) {
    const Definiteness& found = report.check->definiteness;
    document["checked_samples"] = report.check->samples;
    document["positive_definite"] = found.positive_definite;
    document["conditionally_positive_definite"] = found.conditionally_positive_definite;
    document["min_eigenvalue"] = found.min_eigenvalue;
    document["min_centred_eigenvalue"] = found.min_centred_eigenvalue;
    document["tolerance"] = found.tolerance;
  }
  return document.dump(1) + '\n';
}

}  // namespace svmtool
