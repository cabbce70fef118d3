#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/label_lists.hpp"
#include "data/labels.hpp"
#include "data/readers/account.hpp"
#include "data/readers/number_reader.hpp"
#include "data/readers/roles.hpp"
#include "data/readers/sample_table.hpp"
#include "io/table_reader.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Turns the label cells of each row into the kind of target that is asked for.
class TargetReader {
 public:
  /// `rows` reads the table, and says where a faulty cell is.
  TargetReader(const SampleTable& table, const Roles& roles, const TableReader& rows, const ReadOptions& options);

  /// No target if the row's label is missing or ignored.
  Target read(const std::vector<TableCell>& cells);
  [[nodiscard]] std::size_t class_count() const { return classes_.count(); }

  /// Call it once all rows are read. Throws if their cells are ambiguous, and else notes what was inferred.
  void finish(Account& account) const;

 private:
  void find_negative_flags();
  [[nodiscard]] std::string text_of(const TableCell& cell) const;
  std::optional<bool> flag(const TableCell& cell, std::size_t column);
  Target one_class(const std::vector<TableCell>& cells);
  Target flagged_labels(const std::vector<TableCell>& cells);
  [[nodiscard]] Target listed_labels(const TableCell& cell) const;
  void require_clear_flags() const;

  const SampleTable& table_;
  const Indices& columns_;
  const TableReader& rows_;
  const ReadOptions& options_;
  TargetKind kind_;
  bool are_flags_;  ///< Each column says yes or no to a label of its own name.
  NumberReader numbers_;
  LabelLists lists_;
  ClassLimit classes_;

  std::map<std::size_t, bool> writes_no_;  ///< Whether each column ever spells out "no". If not, a gap means no.
  bool minus_says_no_ = true;
  std::size_t row_count_ = 0;
  std::size_t rows_with_gaps_ = 0;  ///< Rows that have a flag, and a gap in a column that spells out "no".
  std::string first_gap_;
  std::string stray_;  ///< The first flag that says neither yes nor no.
  std::string stray_place_;
};

}  // namespace svmtool
