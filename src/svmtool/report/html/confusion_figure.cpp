#include <fmt/format.h>

#include <cmath>
#include <set>

#include "svmtool/report/html/figures.hpp"
#include "svmtool/report/html/heat_map.hpp"

namespace svmtool {
namespace {

Table confusion_numbers(const Confusion& confusion, std::span<const std::string> classes) {
  Table table{{"class"}};
  for (std::size_t label = 0; label < classes.size(); ++label) {
    table.header.push_back(classes[label]);
    table.rows.push_back({classes[label]});
    for (const std::size_t count : confusion.row(label)) table.rows.back().push_back(std::to_string(count));
  }
  return table;
}

}  // namespace

Indices heat_map_classes(const Confusion& confusion) {
  const std::size_t count = confusion.rows();
  if (count <= kMostClassesInHeatMap) return all_indices(count);

  // Mistakes by frequency, then right answers, in case there are too few mistakes to fill the map.
  Indices cells;
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    if (confusion.values()[cell] > 0) cells.push_back(cell);
  }
  std::ranges::stable_sort(cells, std::greater(), [&](std::size_t cell) {
    return cell / count == cell % count ? 0 : confusion.values()[cell];
  });
  std::set<std::size_t> classes;
  for (const std::size_t cell : cells) {
    if (classes.size() + 2 > kMostClassesInHeatMap) break;
    classes.insert({cell / count, cell % count});
  }
  return {classes.begin(), classes.end()};
}

std::string confusion_anchor(std::size_t label, std::size_t predicted) {
  return fmt::format("cell-{}-{}", label, predicted);
}

Figure confusion_figure(const Confusion& confusion, std::span<const std::string> classes, CellLinks links) {
  const Indices drawn = heat_map_classes(confusion);
  const std::vector<std::string> names = select(classes, drawn);
  HeatMap map{"Confusion matrix", {"true class", names}, {"predicted class", names}};
  if (drawn.size() < classes.size()) map.title += fmt::format(": {} of {} classes", drawn.size(), classes.size());
  for (const std::size_t label : drawn) {
    const std::size_t support = class_metrics(confusion, label).support;
    for (const std::size_t predicted : drawn) {
      HeatCell& cell = map.cells.emplace_back();
      const std::size_t count = confusion(label, predicted);
      if (count == 0) continue;
      cell.text = std::to_string(count);
      cell.shade = std::sqrt(share(count, support));  // The root keeps rare mistakes visible beside the diagonal.
      cell.tooltip = fmt::format("{} → {}: {} of {}", classes[label], classes[predicted], count, support);
      if (links == CellLinks::ToAnchors) cell.anchor = confusion_anchor(label, predicted);
    }
  }
  return {heat_map_svg(map), confusion_numbers(confusion, classes)};
}

}  // namespace svmtool
