#include "report/html/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "report/html/figures.hpp"
#include "report/text/detection_text.hpp"
#include "svmtool/names.hpp"
#include "svmtool/version.hpp"

namespace svmtool {
namespace {

View table_cells(std::span<const std::string> cells, const std::string& alignment) {
  View views = View::array();
  for (std::size_t c = 0; c < cells.size(); ++c) views.push_back({{"text", cells[c]}, {"number", alignment[c] == 'r'}});
  return views;
}

View skipped_view(std::span<const Skipped> skipped) {
  if (skipped.empty()) return nullptr;
  Table table{{"file", "reason"}, "ll"};
  for (const Skipped& file : skipped.first(std::min(skipped.size(), kMostSkippedListed))) {
    table.rows.push_back({file.path, file.reason});
  }
  if (skipped.size() > kMostSkippedListed) {
    table.caption =
        fmt::format("The first {} of {}. The JSON output has them all.", kMostSkippedListed, skipped.size());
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

View roc_view(const std::optional<Detection>& detection, std::span<const std::string> classes) {
  if (!detection || !detection->roc) return nullptr;
  return {{"svg", roc_figure(*detection).svg},
          {"positive", in_quotes(classes[detection->positive])},
          {"points", table_view(operating_table(*detection->roc))}};
}

std::string html_page(const std::string& title, const std::string& body, const View& view,
                      std::span<const Skipped> skipped) {
  return fill_template("page.html", {{"title", title},
                                     {"body", fill_template(body, view)},
                                     {"skipped", skipped_view(skipped)},
                                     {"version", std::string(release())}});
}

}  // namespace svmtool
