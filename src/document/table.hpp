#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "svmtool/output.hpp"

namespace svmtool {

/// Cells of plain text. Rendering escapes them, so that a class's name is never taken for markup.
struct Table {
  std::vector<std::string> header;
  std::string alignment;  ///< 'l' or 'r' for each column.
  std::vector<std::vector<std::string>> rows;
  std::string caption;
  std::string footnote{};                    ///< A terminal shows it under the rows.
  std::optional<std::size_t> highlighted{};  ///< The row that a page makes stand out.
  std::string folded{};                      ///< If set, a page shows only this title until it is clicked.
};

/// `format` is Table, Csv, Markdown or Latex. CSV leaves out the caption.
std::string render(const Table& table, Format format);

/// Running text, with its last newline. For a terminal it is wrapped.
std::string render_paragraph(std::string_view text, Format format);

}  // namespace svmtool
