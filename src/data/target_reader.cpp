#include "data/target_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/sample.hpp"
#include "io/csv.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

TargetReader::TargetReader(const SampleTable& table, const Roles& roles, const TableReader& rows,
                           const ReadOptions& options)
    : table_(table),
      columns_(roles.labels),
      rows_(rows),
      options_(options),
      kind_(options.need_labels ? options.targets.value_or(TargetKind::Class) : TargetKind::Class),
      are_flags_(columns_.size() != 1 || (kind_ == TargetKind::Set && labels_are_flags(table, roles))),
      numbers_(rows, NumberReader::Targets, table, kind_ == TargetKind::Number ? columns_ : Indices()) {
  if (are_flags_) {
    find_negative_flags();
  } else if (kind_ == TargetKind::Set) {
    std::vector<std::string> cells = std::move(table.whole_columns(columns_).begin()->second.values);
    std::erase_if(cells, [&](const std::string& cell) { return table.is_ignored(cell); });
    const Column* paths = roles.path ? &table.columns()[*roles.path] : nullptr;
    lists_ = LabelLists(cells, paths != nullptr && 10 * paths->values.size() < 9 * paths->filled);
  }
}

/// Finds how the columns say no. -1 means no, unless some column has it beside another way to say no.
void TargetReader::find_negative_flags() {
  for (const auto& [j, column] : table_.whole_columns(columns_)) {
    const bool has_no =
        std::ranges::any_of(column.values, [](const std::string& cell) { return truth_of(cell) == false; });
    const bool has_minus = std::ranges::any_of(column.values, is_minus_one) && !table_.is_ignored("-1");
    if (has_minus && (has_no || (column.gaps > 0 && options_.blank_is_absent != false))) minus_says_no_ = false;
    writes_no_[j] = has_no || has_minus;
  }
}

/// Empty if the cell has no value, or one that is to be ignored.
std::string TargetReader::text_of(const TableCell& cell) const {
  return cell.has_value() && !table_.is_ignored(cell.text) ? undo_csv_guards(cell.text) : "";
}

/// Nothing if it is unknown whether the label applies.
std::optional<bool> TargetReader::flag(const TableCell& cell, std::size_t column) {
  if (cell.is_gap())
    return options_.blank_is_absent.value_or(!writes_no_[column]) ? std::optional(false) : std::nullopt;
  const std::string text = text_of(cell);
  if (text.empty() || means_missing(text)) return std::nullopt;
  const std::optional<bool> truth = truth_of(text);
  if (!truth && minus_says_no_ && is_minus_one(text)) return false;
  if (!truth && stray_.empty()) {
    stray_ = text;
    stray_place_ = rows_.place(column);
  }
  return truth;
}

Target TargetReader::one_class(const std::vector<TableCell>& cells) {
  if (!are_flags_) {
    const std::string name = text_of(cells[columns_[0]]);
    const std::optional<LabelSet> list = list_in(name);
    if (list && list->size() <= 1 && std::ranges::count(options_.classes, name) == 0)
      return class_target(list->empty() || table_.is_ignored(list->front()) ? "" : list->front());
    const bool is_from_numpy = name.find('.') != std::string::npos && name.find("e+0") != std::string::npos;
    return class_target(is_from_numpy ? numeric_class_name(name) : name);
  }
  std::string name;
  for (const std::size_t column : columns_) {
    if (flag(cells[column], column) != true) continue;
    if (!name.empty()) {
      throw Error(fmt::format("{}: the row has the class {} too", rows_.place(column), in_quotes(name)),
                  "give each row one class, or learn one of the columns with `label_column`, or all of them with "
                  "`task` multi-label");
    }
    name = table_.columns()[column].name;
  }
  return class_target(suggests_no_label(name) ? "" : name);
}

Target TargetReader::flagged_labels(const std::vector<TableCell>& cells) {
  LabelSet labels;
  bool is_known = true;
  std::optional<std::size_t> gap;
  for (const std::size_t column : columns_) {
    const std::optional<bool> applies = flag(cells[column], column);
    if (applies == true) labels.push_back(table_.columns()[column].name);
    if (!applies && !gap && cells[column].is_gap()) gap = column;
    is_known = is_known && applies.has_value();
  }
  // A row without any flag has not been labelled yet, which leaves no doubt.
  if (std::ranges::any_of(columns_, [&](std::size_t column) { return !cells[column].is_gap(); })) {
    ++row_count_;
    if (gap && rows_with_gaps_++ == 0) first_gap_ = rows_.place(*gap);
  }
  if (!is_known || std::ranges::any_of(labels, suggests_no_label)) return {};
  std::ranges::sort(labels);
  return labels;
}

/// A blank cell says that no label applies, unless the column writes empty lists for that.
Target TargetReader::listed_labels(const TableCell& cell) const {
  if (cell.is_gap()) {
    const bool is_absent = cell.type == TableCell::Blank && !lists_.writes_empty_lists();
    return options_.blank_is_absent.value_or(is_absent) ? Target(LabelSet()) : Target();
  }
  const std::string text = text_of(cell);
  if (text.empty()) return {};
  std::optional<LabelSet> labels = lists_.labels_in(text);
  if (!labels) {
    throw Error(rows_.place(columns_[0]) + ": " + in_quotes(text) + " could be one label or a list",
                "join several labels by ; or |\nor, if each cell is one label, end one of them with ; or use `task` "
                "classes");
  }
  const std::size_t ignored = std::erase_if(*labels, [&](const std::string& name) { return table_.is_ignored(name); });
  return ignored > 0 && labels->empty() ? Target() : Target(std::move(*labels));
}

Target TargetReader::read(const std::vector<TableCell>& cells) {
  if (kind_ == TargetKind::Number) {
    const TableCell cell{cells[columns_[0]].type, text_of(cells[columns_[0]])};
    return cell.text.empty() || means_no_number(trim(cell.text)) ? Target() : Target(numbers_.read(cell, columns_[0]));
  }
  Target found = kind_ == TargetKind::Class ? one_class(cells)
                 : are_flags_               ? flagged_labels(cells)
                                            : listed_labels(cells[columns_[0]]);
  if (!options_.need_labels) return found;
  for (const std::string& name : names_in_target(found)) classes_.add(name);
  return found;
}

/// Throws on ambiguous flags. A few rows with gaps are left out, but many gaps may as well mean "no".
void TargetReader::require_clear_flags() const {
  const bool has_open_gaps = !options_.blank_is_absent && rows_with_gaps_ > 0;
  const std::string gaps = fmt::format("{} of {} have a blank cell in a column that also says no, first at {}",
                                       rows_with_gaps_, count_of(row_count_, "row"), first_gap_);
  const std::string on_gaps =
      "say `blank` absent if a blank cell means that the label does not apply, or `blank` missing to leave out those "
      "rows";
  if (!stray_.empty()) {
    const std::string value = is_minus_one(stray_) ? "-1" : in_quotes(stray_);
    throw Error(fmt::format("{}: {} is neither 0 nor 1{}", stray_place_, in_quotes(stray_),
                            has_open_gaps ? "; and " + gaps : ""),
                fmt::format("write 1 where the label applies and 0 where it does not, or leave out the rows that have "
                            "this value with `ignore_label`={}{}",
                            value, has_open_gaps ? "\nand " + on_gaps : ""));
  }
  if (has_open_gaps && 3 * rows_with_gaps_ > row_count_) throw Error(gaps, on_gaps);
}

void TargetReader::finish(Account& account) const {
  numbers_.finish();
  require_clear_flags();
  if (!lists_.inference().empty()) account.add(lists_.inference());
  if (kind_ != TargetKind::Number) return;
  const std::string& name = table_.columns()[columns_[0]].name;
  if (lower_case(name) != "label") account.target_column = name;
}

}  // namespace svmtool
