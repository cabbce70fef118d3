#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/cell.hpp"
#include "io/table_header.hpp"

namespace svmtool {

/// Replaces `cells` with the next row of a file, the header first, and returns the line at which that row starts.
/// Returns 0 at the end of the file. Rows may differ in length.
using RowSource = std::function<std::size_t(std::vector<TableCell>& cells)>;

/// Reads a table of typed cells, row by row. Whoever reads it need not know whether it is CSV, a workbook or JSON.
class TableReader {
 public:
  TableReader(RowSource source, const HeaderPlace& place, const HeaderScorer& scorer);

  /// Makes the header the first row of data, and names the columns column1, column2... Call it before any row is read.
  void take_header_as_row();

  /// A column of row names has an empty name.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The separator of a text file, and a comma for other formats.
  [[nodiscard]] char separator() const { return separator_; }

  /// Replaces `cells` with the next row that is not empty, one for each column. False at the end of the table.
  bool next(std::vector<TableCell>& cells);

  /// The line at which the last row starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// `line 7, column 3 ("width")`: where a cell of the last row is, or of the row at `at_line`, for messages.
  [[nodiscard]] std::string place(std::size_t column) const { return place(line(), column); }
  [[nodiscard]] std::string place(std::size_t at_line, std::size_t column) const;

 private:
  RowSource source_;
  std::size_t line_ = 0;
  char separator_;
  std::vector<std::string> header_;
  std::vector<TableCell> first_row_;
  bool is_first_row_due_ = false;
};

}  // namespace svmtool
