#include <fmt/format.h>

#include "svmtool/base/text.hpp"
#include "svmtool/report/class_tables.hpp"
#include "svmtool/report/cv_report.hpp"
#include "svmtool/report/cv_wording.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

Table exact_error_table(const CvResult& result) {
  Table table{{"features", "kernel", "validation_error", "validation_std", "test_error", "test_std",
               "balanced_accuracy", "best", "parameters"}};
  const auto exact = [](double value) { return fmt::format("{}", value); };
  for (const CvRow& row : result.rows) {
    table.rows.push_back({row.features, std::string(row.kernel->name), exact(row.validation_error.mean),
                          exact(row.validation_error.deviation), exact(row.test_error.mean),
                          exact(row.test_error.deviation), exact(balanced_accuracy(row.confusion)),
                          table.rows.size() == result.best ? "true" : "false", chosen_parameters(row)});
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
  if (format != Format::Table) {
    errors.caption = run_text(report) + ' ' + verdict_text(report);
    return render(errors, format) + '\n' + render(confusion, format);
  }
  return fmt::format("{}\n{}\n{}\n{}\nTo train it:  {}\n", render_paragraph(run_text(report), format),
                     render(errors, format), render_paragraph(verdict_text(report), format), render(confusion, format),
                     printable(train_command(report)));
}

}  // namespace svmtool
