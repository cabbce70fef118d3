#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/line_reader.hpp"
#include "io/table_reader.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

bool is_whole_number(const std::string& cell);
inline bool is_minus_one(const std::string& cell) { return same_value(cell, "-1"); }

/// The cells of one column, with each distinct value held once.
struct Column {
  static constexpr std::uint32_t kMissing = UINT32_MAX;

  std::string name;
  std::vector<std::string> values{};   ///< The distinct values, in order of first appearance.
  std::vector<std::uint32_t> cells{};  ///< Positions in `values`.
  std::size_t filled = 0;
  std::size_t gaps = 0;  ///< The cells in which nothing is written, not even NA.

  template <class Test>
  [[nodiscard]] bool all(const Test& test) const {
    return !values.empty() && std::ranges::all_of(values, test);
  }
  template <class Test>
  [[nodiscard]] bool mostly(const Test& test) const {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(values, test)) > values.size();
  }

  [[nodiscard]] bool is_numeric() const;
  [[nodiscard]] bool holds_file_names() const;
  /// Whether no cell has a slash or a backslash.
  [[nodiscard]] bool lacks_folders() const;
  /// Whether nearly every row has a value of its own, which is no fraction: the column may be an id.
  [[nodiscard]] bool tells_rows_apart() const;
  /// Whether the values occur at least twice on average.
  [[nodiscard]] bool repeats() const { return 2 * values.size() <= filled; }
};

/// A CSV file, a workbook's sheet or JSON, whose rows are samples.
class SampleTable {
 public:
  /// `known` are names that mark the header, besides those in `options`.
  SampleTable(const std::string& path, const ReadOptions& options, std::span<const std::string> known = {});

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  /// The name of a workbook's sheet; empty for a text file.
  [[nodiscard]] std::string sheet_name() const { return grid_ ? grid_->name : ""; }

  /// A reader at the first row.
  [[nodiscard]] TableReader rows() const;
  /// Whether a label is one of `ignore_labels`.
  [[nodiscard]] bool is_ignored(std::string_view label) const;

  /// Whether the header has names, or cells, that show this to be a table of samples.
  [[nodiscard]] bool is_recognised() const;
  /// Whether the supposed header is mostly numbers, and not 0, 1, 2... as pandas writes it. It is then taken as a row.
  [[nodiscard]] bool starts_with_numbers() const { return starts_with_numbers_; }
  [[nodiscard]] bool has_header() const { return has_header_; }
  void take_header_as_row();

  /// The evidence for what each column is: the first rows, until `survey_all` is called.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  void survey_all();
  /// The `chosen` columns with all their rows, by position. The other columns cost no memory.
  [[nodiscard]] std::map<std::size_t, Column> whole_columns(const Indices& chosen) const;
  /// A reader of the file, which knows the encoding of the cells.
  [[nodiscard]] const LineReader& lines() const { return lines_; }

  /// The names of the columns in quotes, for an error.
  [[nodiscard]] std::string column_names() const;

 private:
  [[nodiscard]] HeaderSign sign_of(std::string_view cell) const;
  [[nodiscard]] bool is_mostly_numbers(const std::vector<std::string>& header) const;
  [[nodiscard]] std::vector<Column> gather(const Indices& chosen, std::size_t most_rows) const;
  void survey(std::size_t most_rows);

  const ReadOptions& options_;
  InputFile file_;
  LineReader lines_{{file_, options_.encoding}};
  std::optional<CellGrid> grid_;  ///< Unset for CSV, which is read from the file at each pass.
  std::unordered_set<std::string> keys_;
  bool has_header_ = true;
  bool starts_with_numbers_ = false;
  bool is_whole_ = false;
  std::vector<Column> columns_;
};

}  // namespace svmtool
