#include <fmt/format.h>

#include <string>

#include "report/text/class_tables.hpp"
#include "report/text/cv_wording.hpp"
#include "report/text/detection_text.hpp"
#include "report/text/table.hpp"
#include "report/text/text.hpp"
#include "report/text/wording.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/names.hpp"
#include "svmtool/report.hpp"

namespace svmtool {
namespace {

Table exact_error_table(const CvResult& result) {
  Table table = error_numbers(result);
  table.header.insert(table.header.end(), {"balanced_accuracy", "best", "parameters"});
  for (std::size_t r = 0; r < result.rows.size(); ++r) {
    const CvRow& row = result.rows[r];
    table.rows[r].insert(table.rows[r].end(), {fmt::to_string(balanced_accuracy(row.confusion)),
                                               r == result.best ? "true" : "false", chosen_parameters(row)});
  }
  return table;
}

}  // namespace

Table cv_error_table(const CvReport& report) {
  Table table{{"features", "kernel", "validation error %", "test error %", "balanced acc. %", "chosen parameters"},
              "llrrrl"};
  for (const CvRow& row : report.result.rows) {
    table.rows.push_back({row.features, std::string(row.kernel->name), percent_with_deviation(row.validation_error),
                          percent_with_deviation(row.test_error), percent(balanced_accuracy(row.confusion), 2),
                          chosen_parameters(row)});
  }
  return table;
}

std::string cv_text(const CvReport& report, Format format) {
  if (format == Format::Csv) return render(exact_error_table(report.result), format);
  Table errors = cv_error_table(report);
  const Table confusion = confusion_table(report.best().confusion, report.result.classes,
                                          "Confusion matrix of " + row_name(report, report.result.best));
  const std::string detection = detection_text(report.best().detection, report.result.classes, format);
  if (format != Format::Table) {
    errors.caption = run_text(report) + ' ' + verdict_text(report);
    return render(errors, format) + '\n' + render(confusion, format) + detection;
  }
  return fmt::format("{}\n{}\n{}\n{}\nTo train it:  {}\n", render_paragraph(run_text(report), format),
                     render(errors, format), render_paragraph(verdict_text(report), format),
                     render(confusion, format) + detection, printable(train_command(report)));
}

Table error_numbers(const CvResult& result) {
  Table table{{"features", "kernel", "validation_error", "validation_std", "test_error", "test_std"}};
  for (const CvRow& row : result.rows) {
    table.rows.push_back({row.features, std::string(row.kernel->name), fmt::to_string(row.validation_error.mean),
                          fmt::to_string(row.validation_error.deviation), fmt::to_string(row.test_error.mean),
                          fmt::to_string(row.test_error.deviation)});
  }
  return table;
}

}  // namespace svmtool
