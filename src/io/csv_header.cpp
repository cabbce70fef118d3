#include "io/csv_header.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "io/csv_record.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxTitleLines = 30;

struct Line {
  std::size_t number;
  std::string text;
  bool is_comment;
};

/// A line, split one way.
struct Row {
  std::size_t cells = 0;
  std::size_t width = 0;  ///< Up to the last cell that is not empty.
  std::size_t numbers = 0;
  int signs = 0;
  bool has_key = false;
  bool has_datum = false;
};

Row split_row(const Line& line, char separator, const HeaderJudge& judge) {
  std::vector<std::string> cells;
  RecordParser(separator, cells).feed(line.text);
  Row row;
  for (const std::string& cell : cells) {
    ++row.cells;
    if (cell.empty()) continue;
    row.width = row.cells;
    const HeaderSign sign = judge(trim(cell));
    row.numbers += parse_number(cell) ? 1 : 0;
    row.signs += std::max(0, static_cast<int>(sign));
    row.has_key = row.has_key || sign == HeaderSign::Key;
    row.has_datum = row.has_datum || sign == HeaderSign::Datum;
  }
  // The cell beside a picture's name counts even if it is empty: that picture has no label.
  if (row.has_datum)
    row = {.cells = row.cells, .width = std::max(row.width, std::min<std::size_t>(row.cells, 2)), .has_datum = true};
  return row;
}

std::vector<Line> first_lines(const TextFile& file) {
  constexpr std::size_t kEnoughBytes = kMaxLineBytes / 8;
  LineReader reader(file);
  std::vector<Line> lines;
  std::size_t bytes = 0;
  for (std::string text;
       lines.size() <= kMaxTitleLines && (lines.size() < 3 || bytes < kEnoughBytes) && reader.next(text);) {
    if (text.find_first_not_of(",;|\t ") == std::string::npos || trim(text).empty()) continue;
    const bool is_comment = trim(text).starts_with("# ");
    lines.push_back({reader.number(), is_comment ? std::string(trim(text).substr(2)) : text, is_comment});
    bytes += text.size();
  }
  if (lines.empty()) throw Error("the file is empty");
  return lines;
}

/// How surely line `i` is the header, split at `separator`; and its width. Compared in that order.
std::pair<int, std::size_t> rank(std::span<const Line> lines, std::size_t i, char separator, const HeaderJudge& judge) {
  const Row row = split_row(lines[i], separator, judge);
  const bool is_last = i + 1 == lines.size();
  const Row next = is_last || lines[i + 1].is_comment ? Row() : split_row(lines[i + 1], separator, judge);
  const bool fits = row.width > 1 && next.width <= row.width && next.cells >= row.width &&
                    (next.width > 1 || (next.width == 1 && row.signs > 0));
  // A comment is a header only right above a row of data. Spaces part cells only where nothing else does.
  if (lines[i].is_comment && !(fits && next.signs == 0 && (row.signs >= 2 || next.numbers == next.width))) return {};
  if (separator == ' ') return {fits && lines[i].text.find_first_of(",;|\t#") == std::string::npos ? 2 : 0, row.width};
  if (row.has_key && (row.width > 1 || next.width <= 1)) return {5, row.width};
  const bool tops_data = fits && next.has_datum && !row.has_datum;
  return {tops_data || (row.signs >= 2 && row.width > 1) ? 4 : fits ? 3 : row.has_key ? 2 : 1, row.width};
}

}  // namespace

HeaderPlace find_header(const TextFile& file, const HeaderJudge& judge) {
  const std::vector<Line> lines = first_lines(file);
  HeaderPlace place;
  std::pair<int, std::size_t> best;
  for (std::size_t i = 0; i < lines.size() && best.first < 5; ++i) {
    for (const char separator : std::string_view(",;\t| ")) {
      const auto own = rank(lines, i, separator, judge);
      if (own.first == 0 || (place.line == lines[i].number ? own <= best : own.first <= best.first)) continue;
      best = own;
      place = {lines[i].number, separator, lines[i].is_comment};
    }
    if (best.first >= 3 && split_row(lines[i], place.separator, judge).has_datum) break;  // No header comes after data.
  }
  if (place.line == 0) throw Error("the table has no header row", "add a first row that names the columns");
  return place;
}

}  // namespace svmtool
