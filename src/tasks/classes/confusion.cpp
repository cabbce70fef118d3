#include "tasks/classes/confusion.hpp"

#include "base/indices.hpp"
#include "document/heat_map.hpp"
#include "learning/insight.hpp"

namespace svmtool {
namespace {

/// The positions of the matrix's cells that are not 0: the mistakes by their frequency, and then the right answers.
Indices cells_by_frequency(const Confusion& confusion) {
  const std::size_t count = confusion.rows();
  Indices cells;
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    if (confusion.values()[cell] > 0) cells.push_back(cell);
  }
  std::ranges::stable_sort(cells, std::greater(), [&](std::size_t cell) {
    return cell / count == cell % count ? 0 : confusion.values()[cell];
  });
  return cells;
}

Table frequent_confusions(const Confusion& confusion, std::span<const std::string> classes, const std::string& title) {
  constexpr std::size_t kMaxConfusions = 20;
  const std::size_t count = classes.size();
  Table table{{"class", "taken for", "times"}, "llr"};
  table.caption = title + ": the most frequent mistakes. The whole matrix is in the JSON output.";
  for (const std::size_t cell : cells_by_frequency(confusion)) {
    if (cell / count == cell % count || table.rows.size() == kMaxConfusions) break;
    table.rows.push_back({classes[cell / count], classes[cell % count], std::to_string(confusion.values()[cell])});
  }
  return table;
}

/// The classes that the heat map draws, ascending: all if they fit, or else those of the most frequent mistakes.
Indices drawn_classes(const Confusion& confusion) {
  const std::size_t count = confusion.rows();
  if (count <= kMaxClassesInMatrix) return all_indices(count);
  std::set<std::size_t> classes;
  for (const std::size_t cell : cells_by_frequency(confusion)) {
    if (classes.size() + 2 > kMaxClassesInMatrix) break;
    classes.insert({cell / count, cell % count});
  }
  return {classes.begin(), classes.end()};
}

/// Confident mistakes surprise most, and then hesitant right answers.
double surprise(const Outcome& outcome) {
  return outcome.of_class().confidence.value_or(0) * (outcome.of_class().right() ? -1 : 1);
}

std::string cell_anchor(std::size_t label, std::size_t predicted) {
  return fmt::format("cell-{}-{}", label, predicted);
}

/// A gallery for each cell of the heat map that is not empty.
Galleries cell_galleries(const Features& data, const Trial& trial, const Confusion& confusion) {
  const Indices drawn = drawn_classes(confusion);
  const auto is_drawn = [&](std::size_t label) { return std::ranges::binary_search(drawn, label); };
  std::map<std::pair<ClassId, ClassId>, std::vector<const Outcome*>> cells;
  for (const Outcome& outcome : trial.outcomes) {
    const ClassOutcome& found = outcome.of_class();
    if (found.label && is_drawn(*found.label) && is_drawn(found.predicted))
      cells[{*found.label, found.predicted}].push_back(&outcome);
  }
  // The budget has a tile for every cell, since no link may lead nowhere.
  Galleries group{{}, kMaxClassesInMatrix * kMaxClassesInMatrix, kListTiles, Galleries::Linked};
  for (const auto& [cell, members] : cells) {
    const auto [label, predicted] = cell;
    Gallery& gallery = group.galleries.emplace_back();
    gallery.title =
        trial.classes[label] + (label == predicted ? ", recognised" : ", taken for " + trial.classes[predicted]);
    gallery.anchor = cell_anchor(label, predicted);
    for (const Outcome* outcome : rank_outcomes(members, surprise)) {
      gallery.tiles.push_back(outcome_tile(data, *outcome, "", confidence_text(outcome->of_class().confidence)));
      gallery.tiles.back().marked = nullptr;  // Each would cost a pass of the network.
    }
  }
  return group;
}

}  // namespace

Table confusion_table(const Confusion& confusion, std::span<const std::string> classes, const std::string& title) {
  if (classes.size() > kMaxClassesInMatrix) return frequent_confusions(confusion, classes, title);
  const ClassCounts counts = count_classes(confusion);
  Table table{{"", "class"}, "rl" + std::string(classes.size() + 1, 'r')};
  table.caption = title + ": rows are true classes, columns are predictions.";
  for (std::size_t c = 0; c < classes.size(); ++c) {
    table.header.push_back(fmt::format("({})", c + 1));
    std::vector<std::string> row{table.header.back(), classes[c]};
    for (const std::size_t count : confusion.row(c)) row.push_back(std::to_string(count));
    row.push_back(counts.sizes[c] > 0 ? percent(counts.recall(c)) : "-");
    table.rows.push_back(row);
  }
  table.header.emplace_back("recall %");
  return table;
}

Plot confusion_plot(const Confusion& confusion, std::span<const std::string> classes, bool with_links) {
  const Indices drawn = drawn_classes(confusion);
  const Indices sizes = count_classes(confusion).sizes;
  const std::vector<std::string> names = select(classes, drawn);
  HeatMap map{"Confusion matrix", {"true class", names}, {"predicted class", names}};
  map.ends = {"none", "all of the true class"};
  if (drawn.size() < classes.size()) map.title += fmt::format(": {} of {} classes", drawn.size(), classes.size());
  for (const std::size_t label : drawn) {
    const std::size_t support = sizes[label];
    for (const std::size_t predicted : drawn) {
      HeatCell& cell = map.cells.emplace_back();
      const std::size_t count = confusion(label, predicted);
      if (count == 0) continue;
      cell.text = std::to_string(count);
      cell.shade = std::sqrt(share(count, support));  // The root keeps rare mistakes visible beside the diagonal.
      cell.tooltip = fmt::format("{} → {}: {} of {}", classes[label], classes[predicted], count, support);
      if (with_links) cell.anchor = cell_anchor(label, predicted);
    }
  }
  Table table{{"class"}};
  for (std::size_t label = 0; label < classes.size(); ++label) {
    table.header.push_back(classes[label]);
    table.rows.push_back({classes[label]});
    for (const std::size_t count : confusion.row(label)) table.rows.back().push_back(std::to_string(count));
  }
  return {"confusion", heat_map_svg(map), table, /*scrolls=*/true};
}

void describe_confusion(const Features& data, const Trial& trial, const std::string& subject, Document& document) {
  const Confusion confusion = confusion_of(trial);
  std::string lead =
      fmt::format("Select a number to see the {}s behind it. Darker cells hold more of their row.", data.noun());
  if (trial.outcomes.size() > data.samples.size()) lead += " Counts are summed over the repeats.";
  if (trial.classes.size() > kMaxClassesInMatrix)
    lead += " Only the classes of the most frequent mistakes are drawn; the JSON output has the whole matrix.";
  document.section(fmt::format("What {} confuses", subject.empty() ? "the model" : subject), lead, Section::Mistakes);
  document.add_to_text(
      confusion_table(confusion, trial.classes, "Confusion matrix" + (subject.empty() ? "" : " of " + subject)));
  if (!document.is_illustrated() || std::ranges::max(confusion.values()) == 0) return;
  document.add(confusion_plot(confusion, trial.classes, /*with_links=*/document.format == Format::Html));
  document.add(cell_galleries(data, trial, confusion));
  Table each_class = count_classes(confusion).table(trial.classes, /*for_people=*/true);
  each_class.folded = "Precision and recall of each class";
  document.add(each_class);
}

OrderedJson confusion_json(const Confusion& confusion) {
  OrderedJson rows = OrderedJson::array();
  for (std::size_t i = 0; i < confusion.rows(); ++i)
    rows.push_back(std::vector(confusion.row(i).begin(), confusion.row(i).end()));
  return rows;
}

}  // namespace svmtool
