#include "svmtool/report/html/page.hpp"

#include <fmt/format.h>

#include "svmtool/base/version.hpp"
#include "svmtool/report/class_tables.hpp"
#include "svmtool/report/html/figures.hpp"
#include "svmtool/report/html/mustache.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {
namespace {

View table_cells(std::span<const std::string> cells, const std::string& alignment) {
  View views = View::array();
  for (std::size_t c = 0; c < cells.size(); ++c) views.push_back({{"text", cells[c]}, {"number", alignment[c] == 'r'}});
  return views;
}

View skipped_view(std::span<const Skipped> skipped) {
  constexpr std::size_t kMostListed = 200;
  if (skipped.empty()) return nullptr;
  Table table{{"file", "reason"}, "ll"};
  for (const Skipped& file : skipped.first(std::min(skipped.size(), kMostListed))) {
    table.rows.push_back({file.path, file.reason});
  }
  if (skipped.size() > kMostListed) {
    table.caption = fmt::format("The first {} of {}. The JSON output has them all.", kMostListed, skipped.size());
  }
  return table_view(table);
}

}  // namespace

View table_view(const Table& table, std::optional<std::size_t> highlighted) {
  View rows = View::array();
  for (const std::vector<std::string>& row : table.rows) {
    rows.push_back({{"cells", table_cells(row, table.alignment)}, {"highlighted", rows.size() == highlighted}});
  }
  return {{"header", table_cells(table.header, table.alignment)}, {"rows", rows}, {"caption", table.caption}};
}

View confusion_view(const Confusion& confusion, std::span<const std::string> classes) {
  if (std::ranges::max(confusion.values()) == 0) return nullptr;
  return {{"svg", confusion_figure(confusion, classes, CellLinks::ToAnchors).svg},
          {"partial", classes.size() > kMostClassesInHeatMap},
          {"per_class", table_view(per_class_table(confusion, classes, /*for_people=*/true))}};
}

View reliability_view(std::span<const Outcome> outcomes) {
  const std::vector<ReliabilityBin> bins = reliability(outcomes);
  const Figure figure = reliability_figure(bins);
  if (figure.numbers.rows.empty()) return nullptr;
  return {{"svg", figure.svg}, {"gap", percent(expected_calibration_error(bins))}};
}

std::string html_page(const std::string& title, const std::string& body, View view, const Dataset& data) {
  view["noun"] = data.noun();
  return fill_template("page.html", {{"title", title},
                                     {"body", fill_template(body, view)},
                                     {"skipped", skipped_view(data.skipped)},
                                     {"version", std::string(release())}});
}

}  // namespace svmtool
