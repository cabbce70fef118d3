#include "svmtool/io/csv_writer.hpp"

#include <charconv>

#include "svmtool/base/text.hpp"

namespace svmtool {
namespace {

/// Text that merely looks guarded is guarded too, so that the guard can always be undone.
bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  if (first == std::string_view::npos) return false;
  text.remove_prefix(first);
  return std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos && !parse_number(text);
}

/// Turns \xNN back into a byte, where `csv_cell` could have written it.
std::string unspell_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned byte = 0;
    const bool spelt = text.size() >= 4 && text.starts_with("\\x") &&
                       std::from_chars(text.data() + 2, text.data() + 4, byte, 16).ptr == text.data() + 4 &&
                       (byte >= 0x80 || byte == '\x1B') &&
                       text.substr(2, 2).find_first_of("abcdef") == std::string_view::npos;
    bytes += spelt ? static_cast<char>(byte) : text.front();
    text.remove_prefix(spelt ? 4 : 1);
  }
  return bytes;
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = needs_formula_guard(text) ? "'" : "";
  for (const char c : as_utf8(text)) {
    if (c == '"') cell += c;
    cell += c == '\x1B' ? "\\x1B" : std::string(1, c);
  }
  const bool plain = cell.find_first_of(",;\"\t\r\n") == std::string::npos && trim(cell) == cell;
  return plain ? cell : '"' + cell + '"';
}

std::string csv_line(std::span<const std::string> cells, char separator) {
  std::string line;
  for (const std::string& cell : cells) line += csv_cell(cell) + separator;
  line.back() = '\n';
  return line;
}

std::string undo_csv_guards(std::string_view cell) {
  if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.remove_prefix(1);
  return unspell_bytes(cell);
}

}  // namespace svmtool
