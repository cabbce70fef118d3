#include "report/text/class_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "report/text/table.hpp"
#include "report/text/wording.hpp"
#include "svmtool/evaluation.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMostClassesInMatrix = 25;
constexpr std::size_t kMostConfusions = 20;

Table frequent_confusions(const Confusion& confusion, std::span<const std::string> classes,
                          const std::string& subject) {
  const std::size_t count = classes.size();
  Indices cells;
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    if (cell / count != cell % count && confusion.values()[cell] > 0) cells.push_back(cell);
  }
  std::ranges::stable_sort(cells, std::greater(), [&](std::size_t cell) { return confusion.values()[cell]; });
  cells.resize(std::min(cells.size(), kMostConfusions));
  Table table{{"class", "taken for", "times"},
              "llr",
              {},
              subject + ": the most frequent mistakes. The whole matrix is in the JSON output."};
  for (const std::size_t cell : cells) {
    table.rows.push_back({classes[cell / count], classes[cell % count], std::to_string(confusion.values()[cell])});
  }
  return table;
}

}  // namespace

Table confusion_table(const Confusion& confusion, std::span<const std::string> classes, const std::string& subject) {
  if (classes.size() > kMostClassesInMatrix) return frequent_confusions(confusion, classes, subject);
  Table table{{"", "class"},
              "rl" + std::string(classes.size() + 1, 'r'),
              {},
              subject + ": rows are true classes, columns are predictions."};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    table.header.push_back(fmt::format("({})", c + 1));
    std::vector<std::string> row{table.header.back(), classes[c]};
    for (const std::size_t count : confusion.row(c)) row.push_back(std::to_string(count));
    const ClassMetrics metrics = class_metrics(confusion, c);
    row.push_back(metrics.support > 0 ? percent(metrics.recall) : "-");
    table.rows.push_back(row);
  }
  table.header.emplace_back("recall %");
  return table;
}

Table per_class_table(const Confusion& confusion, std::span<const std::string> classes, bool for_people) {
  std::vector<ClassMetrics> all(classes.size());
  for (std::size_t c = 0; c < classes.size(); ++c) all[c] = class_metrics(confusion, c);
  return per_class_table(all, classes, for_people);
}

Table per_class_table(std::span<const ClassMetrics> all, std::span<const std::string> classes, bool for_people) {
  const std::string unit = for_people ? " %" : "";
  Table table{{"class", "precision" + unit, "recall" + unit, "f1" + unit, "support"}, "lrrrr"};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const ClassMetrics& metrics = all[c];
    const auto cell = [&](double value) {
      if (!for_people) return fmt::format("{}", value);
      return metrics.support > 0 ? percent(value) : "-";
    };
    table.rows.push_back(
        {classes[c], cell(metrics.precision), cell(metrics.recall), cell(metrics.f1), std::to_string(metrics.support)});
  }
  return table;
}

}  // namespace svmtool
