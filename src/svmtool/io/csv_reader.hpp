#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/io/line_reader.hpp"

namespace svmtool {

/// Reads a table as spreadsheets save it: separated by commas, semicolons, tabs or bars, perhaps below a title, with
/// empty rows, padded cells and quoted line ends.
class CsvReader {
 public:
  /// The header is the first row that has one of `key_columns` (lower case), or else the first full row.
  CsvReader(const InputFile& file, std::span<const std::string_view> key_columns);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool guessed_encoding() const { return lines_.guessed_encoding(); }

  /// Replaces `cells` with the next row that is not empty, one for each column. False at the end of the file.
  bool next(std::vector<std::string>& cells);

  /// `line 7, column 3 ("width")`: where a cell of the last row is, for messages.
  [[nodiscard]] std::string place(std::size_t column) const;

 private:
  bool next_record(std::vector<std::string>& cells);

  LineReader lines_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::size_t record_line_ = 0;
};

}  // namespace svmtool
