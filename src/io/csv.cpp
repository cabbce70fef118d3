#include "io/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "io/line_reader.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr std::size_t kMaxTitleLines = 30;
constexpr std::size_t kMaxColumns = kMaxDimensions + 3;

/// Splits one record, which may span lines, into cells. Padding is dropped, except inside quotes.
class RecordParser {
 public:
  RecordParser(char separator, std::vector<std::string>& cells) : separator_(separator), cells_(cells) {
    cells_.clear();
  }

  /// False if a quote is still open, so that the record goes on in the next line.
  bool feed(std::string_view line) {
    while (true) {
      if (!open_) start_cell(line);
      if (open_ && !read_quoted(line)) return false;
      const std::size_t end = line.find(separator_);
      cells_.back() += trim(line.substr(0, end));
      if (end == std::string_view::npos) return true;
      line.remove_prefix(end + 1);
    }
  }

 private:
  void start_cell(std::string_view& line) {
    if (cells_.size() == kMaxColumns) {
      throw Error(fmt::format("a row has more than the limit of {} feature columns", kMaxDimensions));
    }
    cells_.emplace_back();
    const std::size_t first = line.find_first_not_of(separator_ == '\t' ? " " : " \t");
    open_ = first != std::string_view::npos && line[first] == '"';
    if (open_) line.remove_prefix(first + 1);
  }

  bool read_quoted(std::string_view& line) {
    while (open_) {
      const std::size_t quote = line.find('"');
      cells_.back() += line.substr(0, quote);
      if (quote == std::string_view::npos) return false;
      line.remove_prefix(quote + 1);
      open_ = line.starts_with('"');
      if (open_) {
        cells_.back() += '"';
        line.remove_prefix(1);
      }
    }
    return true;
  }

  char separator_;
  std::vector<std::string>& cells_;
  bool open_ = false;
};

bool is_blank(const std::vector<std::string>& cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty(); });
}

/// A line, split one way, as a candidate for the header.
struct Layout {
  std::size_t line = 0;
  char separator = ',';
  bool has_key = false;
  std::size_t names = 0;  ///< Cells that are neither empty nor numbers.

  [[nodiscard]] bool better_than(const Layout& other) const {
    return std::pair(has_key, names) > std::pair(other.has_key, other.names);
  }
};

Layout try_layout(const LineReader& lines, std::string_view line, char separator,
                  std::span<const std::string_view> keys) {
  std::vector<std::string> cells;
  RecordParser(separator, cells).feed(line);
  Layout layout{lines.number(), separator};
  for (const std::string& cell : cells) {
    layout.has_key = layout.has_key || std::ranges::count(keys, lower_case(trim(cell))) > 0;
    if (cell.find_first_not_of("0123456789+-.,;|\teE ") != std::string::npos) ++layout.names;
  }
  return layout;
}

Layout find_header(const TextFile& file, std::span<const std::string_view> keys) {
  LineReader lines(file);
  Layout best;
  std::size_t filled = 0;
  for (std::string line; !best.has_key && filled <= kMaxTitleLines && lines.next(line);) {
    if (trim(line).empty()) continue;
    ++filled;
    if (trim(line).starts_with("# ")) continue;
    for (const char separator : kSeparators) {
      const Layout layout = try_layout(lines, line, separator, keys);
      if (layout.better_than(best)) best = layout;
    }
  }
  if (filled == 0) throw Error("the file is empty");
  if (best.line == 0) throw Error("the table has no header row", "add a first row that names the columns");
  return best;
}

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

CsvReader::CsvReader(const TextFile& file, std::span<const std::string_view> key_columns) : lines_(file) {
  const Layout layout = find_header(file, key_columns);
  separator_ = layout.separator;
  for (std::string title; lines_.number() + 1 < layout.line;) lines_.next(title);
  next_record(header_);
  for (std::string& name : header_) name = std::string(trim(name));
  while (!header_.empty() && header_.back().empty()) header_.pop_back();
}

bool CsvReader::next_record(std::vector<std::string>& cells) {
  std::string line;
  if (!lines_.next(line)) return false;
  record_line_ = lines_.number();
  RecordParser parser(separator_, cells);
  for (std::size_t length = line.size(); !parser.feed(line); length += line.size() + 1) {
    cells.back() += lines_.ending();
    if (length > kMaxLineBytes || !lines_.next(line)) {
      throw Error(fmt::format("{}: a quote is opened and never closed", place(cells.size() - 1)));
    }
  }
  return true;
}

bool CsvReader::next(std::vector<std::string>& cells) {
  do {
    if (!next_record(cells)) return false;
    while (cells.size() > header_.size() && cells.back().empty()) cells.pop_back();
  } while (is_blank(cells) || cells == header_);  // Tables joined end to end repeat their header.

  if (cells.size() != header_.size()) {
    const bool maybe_decimal_commas = separator_ == ',' && cells.size() > header_.size();
    throw Error(fmt::format("{}: the row has {}, but the header has {}", place(std::min(cells.size(), header_.size())),
                            count_of(cells.size(), "cell"), header_.size()),
                maybe_decimal_commas ? "put cells that hold commas in quotes, or separate the columns with semicolons"
                                     : "give every row one cell for each column");
  }
  return true;
}

std::string CsvReader::place(std::size_t column) const {
  const std::string name = column < header_.size() ? fmt::format(" ({})", in_quotes(header_[column])) : "";
  return fmt::format("line {}, column {}{}", record_line_, column + 1, name);
}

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
