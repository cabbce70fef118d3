#include "io/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// Splits one record, which may span lines, into cells. Padding is dropped, except inside quotes. A space as the
/// separator stands for any run of them.
class RecordParser {
 public:
  RecordParser(char separator, std::vector<TableCell>& cells) : separator_(separator), cells_(cells) { cells_.clear(); }

  /// False if a quote is still open, so that the record goes on in the next line.
  bool feed(std::string_view line) {
    if (separator_ == ' ' && !open_) line = trim(line);
    while (true) {
      if (!open_) start_cell(line);
      if (open_ && !read_quoted(line)) return false;
      const std::size_t end = line.find(separator_);
      TableCell& cell = cells_.back();
      cell.text += trim(line.substr(0, end));
      cell.type = type_of_text(cell.text, cell.type == TableCell::Quoted);
      if (end == std::string_view::npos) return true;
      line.remove_prefix(separator_ == ' ' ? std::min(line.size(), line.find_first_not_of(' ', end)) : end + 1);
    }
  }

 private:
  static constexpr std::size_t kMaxColumns = kMaxDimensions + 3;

  void start_cell(std::string_view& line) {
    if (cells_.size() == kMaxColumns)
      throw Error(fmt::format("a row has more than the limit of {} feature columns", kMaxDimensions));
    cells_.emplace_back();
    const std::size_t first = line.find_first_not_of(separator_ == '\t' ? " " : " \t");
    open_ = first != std::string_view::npos && line[first] == '"';
    if (!open_) return;
    cells_.back().type = TableCell::Quoted;
    line.remove_prefix(first + 1);
  }

  bool read_quoted(std::string_view& line) {
    while (open_) {
      const std::size_t quote = line.find('"');
      cells_.back().text += line.substr(0, quote);
      if (quote == std::string_view::npos) return false;
      line.remove_prefix(quote + 1);
      open_ = line.starts_with('"');
      if (open_) {
        cells_.back().text += '"';
        line.remove_prefix(1);
      }
    }
    return true;
  }

  char separator_;
  std::vector<TableCell>& cells_;
  bool open_ = false;
};

std::vector<OpeningLine> opening_lines(const TextFile& file) {
  constexpr std::size_t kEnoughBytes = kMaxLineBytes / 8;
  LineReader reader(file);
  std::vector<OpeningLine> lines;
  std::size_t bytes = 0;
  for (std::string text;
       lines.size() <= kMaxTitleLines && (lines.size() < 3 || bytes < kEnoughBytes) && reader.next(text);) {
    if (text.find_first_not_of(",;|\t ") == std::string::npos || trim(text).empty()) continue;
    bytes += text.size();
    const bool is_comment = trim(text).starts_with("# ");
    if (is_comment) text = std::string(trim(text).substr(2));
    const auto split_at = [text](char separator) {
      std::vector<TableCell> cells;
      RecordParser(separator, cells).feed(text);
      return cells;
    };
    lines.push_back({reader.number(), split_at, is_comment, text.find_first_of(",;|\t#") == std::string::npos});
  }
  if (lines.empty()) throw Error("the file is empty");
  return lines;
}

/// Reads the next record, as a RowSource does.
std::size_t read_record(LineReader& lines, const HeaderPlace& header, std::vector<TableCell>& cells) {
  std::string text;
  do {
    if (!lines.next(text)) return 0;
  } while (lines.number() < header.line);
  const std::size_t start = lines.number();
  if (header.is_comment && start == header.line) text.erase(0, text.find('#') + 1);
  RecordParser parser(header.separator, cells);
  for (std::size_t length = text.size(); !parser.feed(text); length += text.size() + 1) {
    cells.back().text += lines.ending();
    if (length > kMaxLineBytes || !lines.next(text))
      throw Error(fmt::format("line {}, column {}: a quote is opened and never closed", start, cells.size()));
  }
  return start;
}

/// Whether `text` needs an apostrophe so that no spreadsheet runs it, even after trimming its spaces. A formula behind
/// an apostrophe gets another, so that the guard can always be undone.
bool needs_formula_guard(std::string_view text) {
  constexpr std::string_view kNoBreak = "\u00A0";
  while (text.starts_with('\'') || text.starts_with(' ') || text.starts_with('\n') || text.starts_with(kNoBreak))
    text.remove_prefix(text.starts_with(kNoBreak) ? kNoBreak.size() : 1);
  return !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos &&
         !parse_number(text);
}

/// Turns \xNN back into a byte, where `csv_cell` could have written it.
std::string unspell_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned byte = 0;
    const bool spelt = text.size() >= 4 && text.starts_with("\\x") &&
                       std::from_chars(text.data() + 2, text.data() + 4, byte, 16).ptr == text.data() + 4 &&
                       (byte >= 0x7F || (byte > 0 && byte < 0x20)) &&
                       text.substr(2, 2).find_first_of("abcdef") == std::string_view::npos;
    bytes += spelt ? static_cast<char>(byte) : text.front();
    text.remove_prefix(spelt ? 4 : 1);
  }
  return bytes;
}

}  // namespace

TableReader read_csv(const TextFile& file, const HeaderScorer& scorer) {
  const HeaderPlace place = find_header(opening_lines(file), ",;\t| ", scorer);
  const auto lines = std::make_shared<LineReader>(file);
  return {[lines, place](std::vector<TableCell>& cells) { return read_record(*lines, place, cells); }, place, scorer};
}

bool CsvReader::next(std::vector<std::string>& texts) {
  std::vector<TableCell> cells;
  if (!table_.next(cells)) return false;
  texts.resize(cells.size());
  std::ranges::transform(cells, texts.begin(), &TableCell::text);
  return true;
}

std::string csv_cell(std::string_view text) {
  std::string cell = needs_formula_guard(text) ? "'" : "";
  const auto spell = [](std::uint32_t code, std::string_view bytes) {
    return code == '\t' || code == '\r' || code == '\n' ? std::string(bytes) : printable(bytes);
  };
  cell += join(split(replace_controls(text, spell), '"'), "\"\"");
  const bool plain =
      cell.find_first_of(",;\"\t\r\n") == std::string::npos && trim(cell) == cell && !means_missing(cell);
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
