#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/line_reader.hpp"
#include "io/table_reader.hpp"

namespace svmtool {

/// Reads a table as spreadsheets save it: separated by commas, semicolons, tabs, bars or spaces, perhaps below a title,
/// with empty rows, padded cells and quoted line ends.
TableReader read_csv(const TextFile& file, const HeaderScorer& scorer);

/// Reads such a table as plain strings. It is for the files that we keep for ourselves, whose cells need no types.
class CsvReader {
 public:
  CsvReader(const TextFile& file, const HeaderScorer& scorer) : table_(read_csv(file, scorer)) {}

  [[nodiscard]] const std::vector<std::string>& header() const { return table_.header(); }
  bool next(std::vector<std::string>& texts);

 private:
  TableReader table_;
};

/// `text` as a CSV cell in valid UTF-8, quoted where needed. Stray bytes and control characters
/// are spelt \xNN. An apostrophe goes before anything that a spreadsheet would run as a formula.
std::string csv_cell(std::string_view text);

/// A line of cells, with its newline.
std::string csv_line(std::span<const std::string> cells, char separator = ',');

/// The text that `csv_cell` was given, from a cell whose quotes are already removed.
std::string undo_csv_guards(std::string_view cell);

}  // namespace svmtool
