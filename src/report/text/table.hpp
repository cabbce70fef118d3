#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "svmtool/report.hpp"

namespace svmtool {

/// Cells of plain text. Rendering escapes them, so that a class's name is never taken for markup.
struct Table {
  std::vector<std::string> header;
  std::string alignment;  ///< 'l' or 'r' for each column.
  std::vector<std::vector<std::string>> rows;
  std::string caption;
};

/// As Table, Csv, Markdown or Latex. CSV leaves out the caption.
std::string render(const Table& table, Format format);

/// Running text, with its last newline. For a terminal it is wrapped.
std::string render_paragraph(std::string_view text, Format format);

}  // namespace svmtool
