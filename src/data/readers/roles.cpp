#include "data/readers/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/targets.hpp"
#include "io/cell.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

Indices columns_with_names(const SampleTable& table, Observer& observer) {
  Indices named;
  std::size_t unnamed = 0;
  std::unordered_set<std::string> names;
  for (std::size_t j = 0; j < table.columns().size(); ++j) {
    const Column& column = table.columns()[j];
    const std::string name = lower_case(column.name);
    if (name.empty() || name.starts_with("unnamed: ")) {
      unnamed += column.filled > 0 ? 1 : 0;
    } else if (names.insert(name == "path" || name == "label" || name == "group" ? name : column.name).second) {
      named.push_back(j);
    } else {
      throw Error(table.rows().place(j) + ": the header has this name twice", "give each column a name of its own");
    }
  }
  if (unnamed > 0) {
    observer.warning({fmt::format("{}: left out {} without a name, such as row numbers", printable(table.path()),
                                  count_of(unnamed, "column"))});
  }
  return named;
}

bool holds_parts(const Column& column) {
  const auto is_part = [](const std::string& value) { return part_named(value).has_value(); };
  const auto is_plain_part = [](const std::string& value) { return plain_part(value).has_value(); };
  if (column.values.size() > 10 || suggests_labels(column.name)) return false;
  return suggests_parts(column.name) ? std::ranges::any_of(column.values, is_part) : column.all(is_plain_part);
}

template <class Test>
Indices columns_where(const SampleTable& table, Indices columns, const Test& test) {
  std::erase_if(columns, [&](std::size_t j) { return !test(table.columns()[j]); });
  return columns;
}

/// One of `columns`, if all divide the rows alike, as a class's number and its name do. Names are preferred.
std::optional<std::size_t> common_column(const SampleTable& table, const Indices& columns) {
  const auto is_alike = [&](std::size_t j) { return table.columns()[j].cells == table.columns()[columns[0]].cells; };
  if (columns.empty() || !std::ranges::all_of(columns, is_alike)) return std::nullopt;
  return std::ranges::min(columns, {}, [&](std::size_t j) { return table.columns()[j].is_numeric(); });
}

/// Whether a column holds yes and no, and perhaps -1 for "no" or "unsure". One stray cell is allowed here, and is
/// reported when its row is read.
bool holds_flags(const SampleTable& table, const Column& column) {
  const auto is_flag = [&](const std::string& cell) {
    return truth_of(cell).has_value() || is_minus_one(cell) || table.is_ignored(cell);
  };
  std::size_t strays = 0;
  for (std::uint32_t v = 0; v < column.values.size() && strays <= 1; ++v)
    strays += is_flag(column.values[v]) ? 0 : std::ranges::count(column.cells, v);
  return strays <= 1 && column.filled > 4 * strays;
}

/// A column of classes has values that recur. In a table of features, numbers must also be few and whole.
bool may_hold_classes(const Column& column, bool is_sheet) {
  constexpr std::size_t kFew = 30;
  if (column.filled == 0 || suggests_groups(column.name)) return false;
  if (!column.is_numeric()) return !column.tells_rows_apart() && (column.values.size() > 1 || !is_sheet);
  return column.values.size() > 1 && column.repeats() &&
         (is_sheet || (column.values.size() <= kFew && column.mostly(is_whole_number)));
}

[[noreturn]] void ask_for_labels(const SampleTable& table, const Indices& candidates, bool has_flags) {
  const std::string columns = "; the columns are " + table.column_names();
  if (candidates.empty())
    throw Error("the table has no \"label\" column" + columns,
                "name the column of classes with `label_column`; for a column of numbers, add `task` regression");
  std::vector<std::string> choices = names_of(table, candidates);
  for (std::string& choice : choices) choice.insert(0, "`label_column` ");
  throw Error("it is unclear which column holds the labels" + columns,
              "choose one: " + list_some(choices) +
                  (has_flags ? "\nor, if each row has one class, join its columns of 0 and 1 by commas"
                               "\nor, if a row may have several, use `task` multi-label"
                             : ""));
}

/// Whether nine rows in ten say yes in just one of `columns`. The other rows are reported when they are read.
bool is_one_hot(const SampleTable& table, const Indices& columns) {
  std::vector<std::size_t> yeses(table.columns().front().cells.size());
  for (const std::size_t j : columns) {
    const Column& column = table.columns()[j];
    for (std::size_t i = 0; i < yeses.size(); ++i)
      yeses[i] += column.cells[i] != Column::kMissing && truth_of(column.values[column.cells[i]]) == true ? 1 : 0;
  }
  return columns.size() > 1 && 10 * static_cast<std::size_t>(std::ranges::count(yeses, 1)) >= 9 * yeses.size();
}

/// The numeric column that is named as the target, or else the only one that is no id. Throws if there are several.
Indices find_numbers(const SampleTable& table, const Roles& roles) {
  // A column of "31.2 kg" counts, since an error on reading it is better than to learn another column.
  const Indices numbers = columns_where(table, roles.open, [](const Column& one) {
    return one.mostly(spells_quantity) && !one.holds_file_names() && !suggests_ids(one.name) &&
           !suggests_groups(one.name);
  });
  // Only "target" and "label" count as names: "class" is no likelier to hold the numbers than any other column.
  const Indices named = columns_where(table, numbers, [](const Column& one) {
    return suggests_labels(one.name) && (words_of(one.name).back() == "target" || words_of(one.name).back() == "label");
  });
  if (numbers.empty()) {
    throw Error("a regression needs a column of numbers; the columns are " + table.column_names(),
                "name it with `label_column`");
  }
  const Indices& candidates = named.empty() ? numbers : named;
  if (candidates.size() > 1) ask_for_labels(table, candidates, /*has_flags=*/false);
  return candidates;
}

/// The one column whose cells join labels, or else the columns of 0 and 1, unless those could be features.
Indices find_label_sets(const SampleTable& table, const Roles& roles, bool is_sheet) {
  // A column with a third value, such as "unsure", still counts, so that reading it reports that value. A column such
  // as is_valid names a part, and no label.
  Indices flags = columns_where(table, roles.open, [&](const Column& one) {
    const bool has_third = one.values.size() == 3 &&
                           one.mostly([](const std::string& cell) { return truth_of(cell).has_value(); }) &&
                           std::ranges::count(one.values, "2") == 0;
    return (holds_flags(table, one) || has_third) && part_named(one.name).value_or(PartName()).rest != "is";
  });
  Indices candidates = columns_where(
      table, roles.open, [&](const Column& one) { return suggests_labels(one.name) && !holds_flags(table, one); });
  const auto holds_lists = [](const Column& one) { return std::ranges::any_of(one.values, holds_labels); };
  const bool has_flags = flags.size() > 1 && (is_sheet || flags == roles.open);
  if (candidates.empty() && has_flags) return flags;
  if (has_flags && candidates.size() == 1 && !holds_lists(table.columns()[candidates[0]]))
    candidates.push_back(flags[0]);
  if (candidates.empty()) candidates = columns_where(table, roles.open, holds_lists);
  if (candidates.empty() && roles.open.size() == 1) candidates = roles.open;
  if (candidates.size() == 1) return candidates;
  throw Error(
      "it is unclear which columns hold the labels; the columns are " + table.column_names(),
      "name them with `label_column`: one whose cells join labels by ; or |, or several of 0 and 1, joined by commas");
}

/// One column of classes, or several of which each row marks one.
Indices find_classes(const SampleTable& table, const Roles& roles, bool is_sheet) {
  const Indices named = columns_where(table, roles.open, [](const Column& one) { return suggests_labels(one.name); });
  const Indices categories =
      columns_where(table, roles.open, [&](const Column& one) { return may_hold_classes(one, is_sheet); });
  const Indices texts = columns_where(table, categories, [](const Column& one) { return !one.is_numeric(); });
  Indices flags = columns_where(table, roles.open, [&](const Column& one) { return holds_flags(table, one); });
  const Indices& candidates = named.empty() ? categories : named;
  const std::optional<std::size_t> column = common_column(table, candidates);
  // In a table of features, any column may be a feature. There, only text at either end is taken for unnamed labels.
  const bool is_text_at_an_end =
      column && !table.columns()[*column].is_numeric() && (column == roles.open.front() || column == roles.open.back());

  if (is_sheet && std::ranges::includes(flags, named) && std::ranges::includes(flags, texts) &&
      is_one_hot(table, flags))
    return flags;
  if (column && (is_sheet || !named.empty() || is_text_at_an_end)) return {*column};
  if (is_sheet && roles.open.size() == 1 && !suggests_groups(table.columns()[roles.open[0]].name)) return roles.open;
  ask_for_labels(table, candidates, flags.size() > 1);
}

/// `names` is one column's name, which may hold commas, or several that commas join.
std::vector<std::string> label_column_names(const SampleTable& table, const std::string& names) {
  if (names.empty()) return {};
  return find_column(table, names) ? std::vector{names} : split(names, ',');
}

void take_part_column(const SampleTable& table, Roles& roles) {
  const Indices parts = columns_where(table, roles.open, holds_parts);
  if (parts.size() > 1) {
    throw Error("several columns divide the rows into parts: " + list_some(names_of(table, parts)),
                "name all but one in `ignore_columns`");
  }
  if (!parts.empty()) roles.part = roles.take(parts[0]);
}

}  // namespace

std::optional<std::size_t> find_column(const SampleTable& table, const std::string& name) {
  const std::vector<Column>& columns = table.columns();
  auto found = std::ranges::find(columns, name, &Column::name);
  if (found == columns.end())
    found = std::ranges::find(columns, lower_case(name), [](const Column& column) { return lower_case(column.name); });
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::vector<std::string> names_of(const SampleTable& table, const Indices& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const std::size_t j : columns) names.push_back(in_quotes(table.columns()[j].name));
  return names;
}

Roles named_roles(const SampleTable& table, const ReadOptions& options, Observer& observer) {
  Roles roles{.open = columns_with_names(table, observer)};
  Indices taken;
  const auto take = [&](const std::string& name, const char* setting) {
    const std::optional<std::size_t> column = find_column(table, name);
    if (!column) {
      throw Error(fmt::format("there is no column {}, which `{}` names", in_quotes(name), setting),
                  "the columns are " + table.column_names());
    }
    if (std::ranges::count(taken, *column) > 0)
      throw UsageError("the column " + in_quotes(name) + " is given two roles");
    return taken.emplace_back(roles.take(*column));
  };
  const auto take_usual = [&](const char* name) -> std::optional<std::size_t> {
    const std::optional<std::size_t> column = find_column(table, name);
    return column && std::ranges::count(roles.open, *column) > 0 ? std::optional(roles.take(*column)) : std::nullopt;
  };

  for (const std::string& name : options.ignore_columns) take(name, "ignore_columns");
  const bool has_images = options.path_column != kNoColumn || find_column(table, kNoColumn);
  if (!options.path_column.empty() && has_images) roles.path = take(options.path_column, "path_column");
  for (const std::string& name : options.keep_columns) roles.kept.push_back(take(name, "keep_columns"));
  const bool has_groups = options.group_column != kNoColumn || find_column(table, kNoColumn);
  if (!options.group_column.empty() && has_groups) roles.group = take(options.group_column, "group_column");
  for (const std::string& name : label_column_names(table, options.label_column))
    roles.labels.push_back(take(std::string(trim(name)), "label_column"));
  // A column that has lost its usual role to another is still no feature.
  if (const auto usual = take_usual("path"); usual && !roles.path) roles.path = usual;
  if (const auto usual = take_usual("group"); usual && options.group_column.empty() && options.group_pattern.empty())
    roles.group = usual;
  if (roles.labels.empty() && !options.usual_label_column.empty()) {
    if (const auto usual = take_usual(options.usual_label_column.c_str())) roles.labels = {*usual};
  }
  if (const auto usual = take_usual("label"); usual && roles.labels.empty()) roles.labels = {*usual};

  take_part_column(table, roles);
  return roles;
}

void find_labels(const SampleTable& table, Roles& roles, bool is_sheet, std::optional<TargetKind> kind) {
  if (kind == TargetKind::Number && roles.labels.size() > 1)
    throw UsageError("a regression learns one column, but `label_column` names several");
  if (!roles.labels.empty()) return;
  roles.labels = kind == TargetKind::Number ? find_numbers(table, roles)
                 : kind == TargetKind::Set  ? find_label_sets(table, roles, is_sheet)
                                            : find_classes(table, roles, is_sheet);
  for (const std::size_t j : roles.labels) roles.take(j);
}

bool labels_are_flags(const SampleTable& table, const Roles& roles) {
  const Column& column = table.columns()[roles.labels[0]];
  return holds_flags(table, column) && !suggests_labels(column.name);
}

}  // namespace svmtool
