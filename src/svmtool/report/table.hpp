#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace svmtool {

enum class Format { Table, Json, Csv, Markdown, Latex };

/// Cells of plain text. Rendering escapes them, so that a class's name is never taken for markup.
struct Table {
  std::vector<std::string> header;
  std::string alignment;  ///< 'l' or 'r' for each column.
  std::vector<std::vector<std::string>> rows;
  std::string caption;
};

/// Any format but JSON. CSV leaves out the caption.
std::string render(const Table& table, Format format);

/// Running text, with its last newline. For a terminal it is wrapped.
std::string render_paragraph(std::string_view text, Format format);

/// Breaks `text` at spaces into lines of at most `width` characters, and puts `indent` spaces before all but the first.
std::string wrap(std::string_view text, std::size_t width, std::size_t indent = 0);

}  // namespace svmtool
