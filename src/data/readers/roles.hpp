#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/readers/account.hpp"
#include "data/readers/sample_table.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// As `path_column`, this says that the table holds features; as `group_column`, that it has no groups.
constexpr const char* kNoColumn = "none";

/// What each column of a table is for. Roles are settled in turn: by name, then the images, then the labels.
struct Roles {
  std::optional<std::size_t> path;
  Indices labels;  ///< One column of labels; or several of 0 and 1, each named after its label.
  std::optional<std::size_t> group;
  std::optional<std::size_t> part;
  std::optional<std::size_t> source;  ///< The column that says which labels are a model's guesses.
  Indices kept;                       ///< Features by `keep_columns`, which no rule may take.
  Indices open;                       ///< The columns that have a name, and no role so far.

  /// Takes `column` out of `open`, and returns it.
  std::size_t take(std::size_t column) {
    std::erase(open, column);
    return column;
  }
};

/// Finds a column by its exact name, or else in any letter case.
std::optional<std::size_t> find_column(const SampleTable& table, const std::string& name);

/// The roles that `options` give, those of the columns named path, label and group, and the column of parts.
Roles named_roles(const SampleTable& table, const ReadOptions& options, Observer& observer);

/// Settles the labels among the open columns, unless they are named. Throws, listing the choices, if there is doubt.
void find_labels(const SampleTable& table, Roles& roles, bool is_sheet, std::optional<TargetKind> kind);

/// Settles the open columns that say where a row comes from: its group, such as a patient, and whether a model gave its
/// label. The labels must be settled. Throws, listing the choices, if the groups are in doubt and labels are read.
void find_provenance(const SampleTable& table, Roles& roles, const ReadOptions& options, Account& account);

/// Whether the one column of labels says yes or no to a label of its own name.
bool labels_are_flags(const SampleTable& table, const Roles& roles);

/// The names of `columns`, each in quotes.
std::vector<std::string> names_of(const SampleTable& table, const Indices& columns);

}  // namespace svmtool
