#include "svmtool/report/html/outcome_galleries.hpp"
#include "svmtool/report/html/page.hpp"
#include "svmtool/report/html/reports.hpp"

namespace svmtool {

std::string eval_html(const EvalReport& report) {
  const Evaluation& result = report.evaluation;
  const Table thresholds = threshold_table(result);

  View view = gallery_views(report.data,
                            {{"behind_cells", confusion_galleries(result.outcomes, result.confusion, result.classes)},
                             {"mistakes", mistake_gallery(result.outcomes, report.data, result.classes)},
                             {"unknown", unknown_gallery(result.outcomes, report.data, result.classes)}});
  view["verdict"] = eval_summary(report);
  view["confusion"] = confusion_view(result.confusion, result.classes);
  view["reliability"] = reliability_view(result.outcomes);
  view["thresholds"] = thresholds.rows.empty() ? View() : table_view(thresholds);
  return html_page("Evaluation", "eval.html", std::move(view), report.data);
}

}  // namespace svmtool
