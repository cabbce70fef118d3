#pragma once

#include <span>
#include <string>
#include <string_view>

namespace svmtool {

/// `text` as a CSV cell in valid UTF-8, quoted where needed. Stray bytes and the terminal's escape character
/// are spelt \xNN. An apostrophe goes before anything that a spreadsheet would run as a formula.
std::string csv_cell(std::string_view text);

/// A line of cells, with its newline.
std::string csv_line(std::span<const std::string> cells, char separator = ',');

/// The text that `csv_cell` was given, from a cell whose quotes are already removed.
std::string undo_csv_guards(std::string_view cell);

}  // namespace svmtool
