#include "io/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

TableReader::TableReader(RowSource source, const HeaderPlace& place, const HeaderScorer& scorer)
    : source_(std::move(source)), separator_(place.separator) {
  line_ = source_(first_row_);
  if (place.has_row_names) first_row_.emplace(first_row_.begin());
  const std::size_t least = !first_row_.empty() && scorer(trim(first_row_[0].text)) == HeaderSign::Datum ? 2 : 0;
  while (first_row_.size() > least && first_row_.back().is_gap()) first_row_.pop_back();
  header_.reserve(first_row_.size());
  for (const TableCell& cell : first_row_) header_.emplace_back(trim(cell.text));
}

void TableReader::take_header_as_row() {
  is_first_row_due_ = true;
  for (std::size_t j = 0; j < header_.size(); ++j) header_[j] = fmt::format("column{}", j + 1);
}

bool TableReader::next(std::vector<TableCell>& cells) {
  if (std::exchange(is_first_row_due_, false)) {
    cells = first_row_;
    return true;
  }
  const auto is_empty = [](const TableCell& cell) { return cell.text.empty(); };
  do {
    const std::size_t start = source_(cells);
    if (start == 0) return false;
    line_ = start;
    while (cells.size() > header_.size() && is_empty(cells.back())) cells.pop_back();
    // Tables that were joined end to end repeat their header.
  } while (std::ranges::all_of(cells, is_empty) || std::ranges::equal(cells, header_, {}, &TableCell::text));

  if (cells.size() != header_.size()) {
    const bool maybe_decimal_commas = separator_ == ',' && cells.size() > header_.size();
    throw Error(fmt::format("{}: the row has {}, but the header has {}", place(std::min(cells.size(), header_.size())),
                            count_of(cells.size(), "cell"), header_.size()),
                maybe_decimal_commas ? "put cells that hold commas in quotes, or separate the columns with semicolons"
                                     : "give every row one cell for each column");
  }
  return true;
}

std::string TableReader::place(std::size_t at_line, std::size_t column) const {
  const std::string name = column < header_.size() ? fmt::format(" ({})", in_quotes(header_[column])) : "";
  return fmt::format("line {}, column {}{}", at_line, column + 1, name);
}

}  // namespace svmtool
