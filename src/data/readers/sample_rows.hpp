#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/readers/account.hpp"
#include "data/readers/roles.hpp"
#include "data/readers/sample_table.hpp"
#include "data/target_reader.hpp"
#include "io/table_reader.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Reads a table whose roles are settled, and turns its rows into samples.
class SampleRows {
 public:
  SampleRows(const SampleTable& table, const Roles& roles, const ReadOptions& options)
      : table_(table), roles_(roles), options_(options), reader_(table.rows()) {}

  /// Reads the next row into `sample` and `cells`. False at the end of the table.
  bool next(Sample& sample, std::vector<TableCell>& cells);
  [[nodiscard]] const TableReader& reader() const { return reader_; }
  [[nodiscard]] std::size_t class_count() const { return targets_.class_count(); }

  /// These two take the position of a row that was read.
  [[nodiscard]] std::optional<Part> part_of(std::size_t row) const { return rows_[row].part; }
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const {
    return reader_.place(rows_[row].line, column);
  }

  /// Call it once all rows are read. Returns the rows of the wanted part, without those whose label is missing or a
  /// model's guess, and notes what was left out. In a table of features, an empty label is an error.
  Indices chosen(bool is_sheet, Account& account) const;

 private:
  struct Row {
    std::size_t line = 0;
    std::optional<Part> part;
    bool labelled = false;
    bool empty = false;
    bool guessed = false;
  };

  void add_columns(Account& account) const;
  Indices rows_of_part(Account& account) const;
  void leave_out_guesses(Indices& rows, Account& account) const;

  const SampleTable& table_;
  const Roles& roles_;
  const ReadOptions& options_;
  TableReader reader_;
  TargetReader targets_{table_, roles_, reader_, options_};
  std::vector<Row> rows_;
};

}  // namespace svmtool
