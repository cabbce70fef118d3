#include "io/table_header.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/tokens.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// What the cells of a line say about its being the header.
struct RowShape {
  std::size_t cells = 0;
  std::size_t width = 0;  ///< The number of cells up to the last that is not empty.
  std::size_t numbers = 0;
  std::size_t quoted = 0;
  int signs = 0;
  bool has_key = false;
  bool has_datum = false;
};

RowShape shape_of_row(const std::vector<TableCell>& cells, const HeaderScorer& scorer) {
  RowShape row;
  for (const TableCell& cell : cells) {
    ++row.cells;
    if (cell.text.empty()) continue;
    row.width = row.cells;
    const HeaderSign sign = scorer(trim(cell.text));
    row.numbers += parse_number(cell.text) ? 1 : 0;
    row.quoted += cell.type == TableCell::Quoted ? 1 : 0;
    row.signs += std::max(0, static_cast<int>(sign));
    row.has_key = row.has_key || sign == HeaderSign::Key;
    row.has_datum = row.has_datum || sign == HeaderSign::Datum;
  }
  // The cell beside an image's name counts even if it is empty: that image has no label.
  if (row.has_datum)
    row = {.cells = row.cells, .width = std::max(row.width, std::min<std::size_t>(row.cells, 2)), .has_datum = true};
  return row;
}

/// Whether two neighbouring cells could be the halves of one number with a decimal comma.
bool may_split_a_number(const std::vector<TableCell>& cells) {
  const auto are_halves = [](const TableCell& a, const TableCell& b) {
    return !b.text.empty() && b.text.find_first_not_of("0123456789") == std::string::npos &&
           a.text.find('.') == std::string::npos && parse_number(a.text);
  };
  return std::ranges::adjacent_find(cells, are_halves) != cells.end();
}

/// Whether the `rows` below `header` are all one cell longer, and start with names of their own. A title above the real
/// header looks much the same, and so do rows with a stray separator.
bool is_above_named_rows(const RowShape& header, std::span<const OpeningLine> rows, char separator,
                         const HeaderScorer& scorer) {
  const bool is_quoted = header.quoted == header.cells;
  if (header.has_datum || header.width < header.cells || (!is_quoted && (header.numbers > 0 || rows.size() < 2)))
    return false;
  std::set<std::string> names;
  std::vector<RowShape> shapes;
  bool are_numbered = true;
  bool may_be_decimals = separator == ',' && !is_quoted;
  for (const OpeningLine& line : rows) {
    const std::vector<TableCell> cells = line.cells(separator);
    if (cells.size() != header.cells + 1 || !names.insert(cells[0].text).second) return false;
    shapes.push_back(shape_of_row(cells, scorer));
    are_numbered = are_numbered && parse_number(cells[0].text);
    may_be_decimals = may_be_decimals && may_split_a_number(cells);
  }
  const RowShape& first = shapes.front();
  const RowShape& last = shapes.back();
  const bool is_first_a_row =
      first.signs == 0 && first.has_datum == last.has_datum && (first.numbers > 0 || last.numbers == 0);
  const std::size_t full = std::ranges::count(shapes, header.cells + 1, &RowShape::width);
  return is_first_a_row && !may_be_decimals && 2 * full > shapes.size() &&
         (is_quoted || (header.cells > 1 && (header.signs > 0 || are_numbered)));
}

enum class Certainty { None, LastResort, Weak, FitsNextRow, Likely, HasKey };

struct HeaderRank {
  std::pair<Certainty, std::size_t> order{};  ///< How surely the line is the header, and its width.
  bool has_row_names = false;
};

/// The rank of the first of `lines`, split at `separator`.
HeaderRank rank_as_header(std::span<const OpeningLine> lines, char separator, const HeaderScorer& scorer) {
  const RowShape row = shape_of_row(lines[0].cells(separator), scorer);
  const RowShape next =
      lines.size() == 1 || lines[1].is_comment ? RowShape() : shape_of_row(lines[1].cells(separator), scorer);
  const bool may_split = separator != ' ' || lines[0].is_plain;  // Spaces part cells only where nothing else does.
  if (may_split && !lines[0].is_comment && next.cells == row.cells + 1 &&
      is_above_named_rows(row, lines.subspan(1), separator, scorer))
    return {{row.has_key ? Certainty::HasKey : Certainty::Likely, next.cells}, true};

  const bool fits = row.width > 1 && next.width <= row.width && next.cells >= row.width &&
                    (next.width > 1 || (next.width == 1 && row.signs > 0));
  // A comment is a header only right above a row of data.
  if (lines[0].is_comment && !(fits && next.signs == 0 && (row.signs >= 2 || next.numbers == next.width))) return {};
  if (separator == ' ') return {{fits && may_split ? Certainty::Weak : Certainty::None, row.width}};
  if (row.has_key && (row.width > 1 || next.width <= 1)) return {{Certainty::HasKey, row.width}};
  if ((fits && next.has_datum && !row.has_datum) || (row.signs >= 2 && row.width > 1))
    return {{Certainty::Likely, row.width}};
  if (fits) return {{Certainty::FitsNextRow, row.width}};
  return {{row.has_key ? Certainty::Weak : Certainty::LastResort, row.width}};
}

}  // namespace

HeaderPlace find_header(std::span<const OpeningLine> lines, std::string_view separators, const HeaderScorer& scorer) {
  HeaderPlace place;
  std::pair<Certainty, std::size_t> best;
  for (std::size_t i = 0; i < lines.size() && best.first < Certainty::HasKey; ++i) {
    for (const char separator : separators) {
      const auto [own, has_row_names] = rank_as_header(lines.subspan(i), separator, scorer);
      if (own.first == Certainty::None || (place.line == lines[i].number ? own <= best : own.first <= best.first))
        continue;
      best = own;
      place = {lines[i].number, separator, lines[i].is_comment, has_row_names};
    }
    // No header comes after data.
    if (best.first >= Certainty::FitsNextRow && shape_of_row(lines[i].cells(place.separator), scorer).has_datum) break;
  }
  if (place.line == 0) throw Error("the table has no header row", "add a first row that names the columns");
  return place;
}

}  // namespace svmtool
