// Which columns say where a row comes from: its group, and who gave its label.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "data/readers/roles.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// An id with fewer values is as likely to be a category, such as the make of a camera.
constexpr std::size_t kManyGroups = 10;

/// Whether rows that share a value in `inner` always share one in `outer`.
bool lies_within(const Column& inner, const Column& outer) {
  std::map<std::uint32_t, std::uint32_t> outer_of;
  for (std::size_t i = 0; i < inner.cells.size(); ++i) {
    if (inner.cells[i] == Column::kMissing) continue;
    const auto [first, is_new] = outer_of.emplace(inner.cells[i], outer.cells[i]);
    if (!is_new && (first->second != outer.cells[i] || outer.cells[i] == Column::kMissing)) return false;
  }
  return true;
}

bool is_named_for_source(const Column& column) { return lower_case(column.name) == kSourceColumn; }

bool may_hold_groups(const Column& column) {
  const bool is_measured = !suggests_ids(column.name) && column.is_numeric() && !column.mostly(is_whole_number);
  return (suggests_groups(column.name) || suggests_ids(column.name)) && !suggests_labels(column.name) && !is_measured;
}

/// The `whole` columns that could hold the groups. A plain name is enough, even where no value recurs, since a test
/// sheet may name the same patients. Under another name the values must recur, and must not just follow the labels.
Indices candidate_groups(const std::map<std::size_t, Column>& whole, const Roles& roles) {
  Indices candidates;
  for (const auto& entry : whole) {
    const Column& column = entry.second;
    if (std::ranges::count(roles.open, entry.first) == 0 || !may_hold_groups(column) || column.filled == 0) continue;
    const bool recurs = column.values.size() > 1 && column.values.size() < column.filled;
    const bool follows_labels = roles.labels.size() == 1 && whole.at(roles.labels[0]).repeats() &&
                                lies_within(whole.at(roles.labels[0]), column);
    if (!plainly_names_groups(column.name) && (!recurs || follows_labels)) continue;
    const auto divides_alike = [&](std::size_t j) { return recurs && whole.at(j).cells == column.cells; };
    if (std::ranges::none_of(candidates, divides_alike)) candidates.push_back(entry.first);
  }
  return candidates;
}

[[noreturn]] void ask_for_groups(const SampleTable& table, const Indices& candidates) {
  std::vector<std::string> choices = names_of(table, candidates);
  const std::string names = list_some(choices);
  for (std::string& choice : choices) choice.insert(0, "`group_column` ");
  throw Error(candidates.size() > 1 ? "several columns could say which rows belong together: " + names
                                    : fmt::format("rows that share a value of {} may belong together", names),
              fmt::format("choose what folds must keep whole, as they must a patient: {}\nor `group_column` {}, if "
                          "the rows are independent",
                          list_some(choices), kNoColumn));
}

void find_groups(const SampleTable& table, const std::map<std::size_t, Column>& whole, Roles& roles, bool may_ask,
                 Account& account) {
  Indices candidates = candidate_groups(whole, roles);
  if (roles.group) {
    // A column named "group" may be an arm of a study, and divide its patients.
    std::erase_if(candidates, [&](std::size_t j) {
      return !plainly_names_groups(whole.at(j).name) || whole.at(j).values.size() == 1 ||
             lies_within(whole.at(j), whole.at(*roles.group));
    });
    candidates.insert(candidates.begin(), *roles.group);
    if (candidates.size() > 1 && may_ask) ask_for_groups(table, candidates);
    return;
  }
  if (candidates.empty()) return;
  const Column& first = whole.at(candidates[0]);
  if (candidates.size() == 1 && (plainly_names_groups(first.name) || first.values.size() >= kManyGroups)) {
    roles.group = roles.take(candidates[0]);
    account.inferred_group_column = first.name;
  } else if (may_ask) {
    ask_for_groups(table, candidates);
  }
}

}  // namespace

void find_provenance(const SampleTable& table, Roles& roles, const ReadOptions& options, Account& account) {
  const bool reads_labels = options.need_labels || !options.label_column.empty();
  const bool seeks_groups = options.group_column.empty() && options.group_pattern.empty();
  Indices columns = roles.open;
  std::erase_if(columns, [&](std::size_t j) {
    const Column& column = table.columns()[j];
    return !(seeks_groups && may_hold_groups(column)) && !(reads_labels && is_named_for_source(column));
  });
  if (columns.empty()) return;
  if (roles.labels.size() == 1) columns.push_back(roles.labels[0]);
  if (roles.group) columns.push_back(*roles.group);
  const std::map<std::size_t, Column> whole = table.whole_columns(columns);

  for (const auto& [j, column] : whole) {
    if (is_named_for_source(column) && std::ranges::count(roles.open, j) > 0 &&
        std::ranges::any_of(column.values, names_a_model))
      roles.source = roles.take(j);
  }
  if (seeks_groups) find_groups(table, whole, roles, reads_labels, account);
}

}  // namespace svmtool
