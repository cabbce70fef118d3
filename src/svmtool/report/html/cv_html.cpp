#include <fmt/format.h>

#include "svmtool/report/cv_wording.hpp"
#include "svmtool/report/html/figures.hpp"
#include "svmtool/report/html/outcome_galleries.hpp"
#include "svmtool/report/html/page.hpp"
#include "svmtool/report/html/reports.hpp"

namespace svmtool {
namespace {

/// "search-rgb-log". The name of a feature set may come from a file, so only harmless characters are kept.
std::string search_file_stem(const CvRow& row) {
  constexpr std::string_view kHarmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+";
  std::string features = row.features;
  std::ranges::replace_if(
      features, [&](char c) { return kHarmless.find(c) == std::string_view::npos; }, '_');
  return fmt::format("search-{}-{}", features, row.kernel->name);
}

/// The best row's first.
View search_views(const CvReport& report) {
  View views = View::array({search_figure(report, report.result.best).svg});
  for (std::size_t row = 0; row < report.result.rows.size(); ++row) {
    if (row != report.result.best) views.push_back(search_figure(report, row).svg);
  }
  return views;
}

}  // namespace

std::string cv_html(const CvReport& report) {
  const std::vector<std::string>& classes = report.result.classes;
  const Confusion& confusion = report.best().confusion;
  const std::vector<Outcome> outcomes = report.best().outcomes();

  View view = gallery_views(report.data, {{"behind_cells", confusion_galleries(outcomes, confusion, classes)},
                                          {"mistakes", mistake_gallery(outcomes, report.data, classes)},
                                          {"classes", class_galleries(report.data)}});
  view["verdict"] = verdict_text(report);
  view["run"] = run_text(report);
  view["best"] = row_name(report, report.result.best);
  view["repeated"] = report.options.repeats > 1;
  view["error_table"] = table_view(cv_error_table(report), report.result.best);
  view["error_svg"] = error_figure(report).svg;
  view["confusion"] = confusion_view(confusion, classes);
  view["searches"] = search_views(report);
  view["reliability"] = reliability_view(outcomes);
  view["command"] = train_command(report);
  return html_page("Cross-validation", "cv.html", std::move(view), report.data);
}

std::vector<FigureFile> cv_figure_files(const CvReport& report) {
  std::vector<FigureFile> files;
  const auto add = [&](const std::string& stem, const Figure& figure) {
    files.push_back({stem + ".svg", figure.svg});
    files.push_back({stem + ".csv", render(figure.numbers, Format::Csv)});
  };
  add("errors", error_figure(report));
  add("confusion", confusion_figure(report.best().confusion, report.result.classes, CellLinks::None));
  add("reliability", reliability_figure(reliability(report.best().outcomes())));
  for (std::size_t row = 0; row < report.result.rows.size(); ++row) {
    add(search_file_stem(report.result.rows[row]), search_figure(report, row));
  }
  return files;
}

}  // namespace svmtool
