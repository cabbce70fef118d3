#include "data/readers/sample_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "base/indices.hpp"
#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "data/readers/naming.hpp"
#include "image/format.hpp"
#include "io/csv.hpp"
#include "io/json_table.hpp"
#include "io/workbook.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kFirstRows = 1000;
constexpr std::size_t kFirstCells = 100'000;

using ValuePositions = std::unordered_map<std::string, std::uint32_t>;

/// Adds `cell` to `column`, and returns about how many bytes that took.
std::size_t add_cell(Column& column, ValuePositions& positions, const TableCell& cell) {
  column.cells.push_back(Column::kMissing);
  column.gaps += cell.is_gap() ? 1 : 0;
  if (!cell.has_value()) return 2 * sizeof(std::uint32_t);
  const auto [known, is_new] = positions.try_emplace(cell.text, static_cast<std::uint32_t>(column.values.size()));
  if (is_new) column.values.push_back(cell.text);
  column.cells.back() = known->second;
  ++column.filled;
  return 2 * sizeof(std::uint32_t) + (is_new ? 2 * cell.text.size() + 128 : 0);
}

}  // namespace

bool is_whole_number(const std::string& cell) { return std::fmod(parse_number(cell).value_or(0.5), 1) == 0; }

bool Column::is_numeric() const {
  return mostly([](const std::string& cell) { return parse_localised_number(cell).has_value(); });
}

bool Column::holds_file_names() const {
  return mostly([](std::string_view cell) {
    return has_image_extension(trim(cell)) || has_image_extension(cell.substr(0, cell.find('?')));
  });
}

bool Column::lacks_folders() const {
  return all([](const std::string& cell) { return cell.find_first_of("/\\") == std::string::npos; });
}

bool Column::tells_rows_apart() const {
  return 10 * values.size() >= 9 * filled && 2 * filled > cells.size() && (!is_numeric() || mostly(is_whole_number));
}

SampleTable::SampleTable(const std::string& path, const ReadOptions& options, std::span<const std::string> known)
    : options_(options), file_(path), keys_{"label", "path"} {
  if (is_workbook(file_)) {
    grid_ = read_worksheet(file_, options.worksheet, options.memory);
  } else if (!options.worksheet.empty()) {
    throw UsageError("`worksheet` goes only with a workbook");
  } else if (is_json_table({file_, options.encoding})) {
    grid_ = read_json_table({file_, options.encoding}, options.memory);
  }
  for (const std::string& name : {options.path_column, options.group_column}) keys_.insert(lower_case(name));
  for (const std::string& name : split(options.label_column, ',')) keys_.insert(lower_case(trim(name)));
  // A name that is a small number could as well be a value.
  if (!known.empty() && known[0] != "0") keys_.insert(lower_case(known[0]));
  const std::vector<std::string> header = rows().header();
  starts_with_numbers_ = is_mostly_numbers(header);
  has_header_ = !starts_with_numbers_ && std::ranges::none_of(header, [&](const std::string& name) {
    return sign_of(name) == HeaderSign::Datum;
  });
  survey(std::clamp<std::size_t>(kFirstCells / std::max<std::size_t>(1, header.size()), 2, kFirstRows));
}

HeaderSign SampleTable::sign_of(std::string_view cell) const {
  if (!cell.empty() && keys_.contains(lower_case(cell))) return HeaderSign::Key;
  if (has_image_extension(cell)) return HeaderSign::Datum;
  if (cell.size() > 40 || parse_number(cell)) return HeaderSign::None;
  const bool hints = suggests_labels(cell) || suggests_images(cell) || suggests_ids(cell) || suggests_parts(cell);
  return hints ? HeaderSign::Hint : HeaderSign::None;
}

TableReader SampleTable::rows() const {
  const HeaderScorer scorer = [this](std::string_view cell) { return sign_of(cell); };
  TableReader reader = grid_ ? grid_->reader(scorer) : read_csv({file_, options_.encoding}, scorer);
  if (!has_header_) reader.take_header_as_row();
  return reader;
}

bool SampleTable::is_ignored(std::string_view label) const {
  return std::ranges::any_of(options_.ignore_labels,
                             [&](const std::string& value) { return same_value(label, value); });
}

bool SampleTable::is_recognised() const {
  int signs = 0;
  for (const Column& column : columns_) signs += static_cast<int>(sign_of(column.name));
  return signs >= 2 || (!has_header_ && (!starts_with_numbers_ || columns_.size() > 1));
}

bool SampleTable::is_mostly_numbers(const std::vector<std::string>& header) const {
  std::size_t numbers = 0;
  bool counts_up = true;
  for (const std::string& name : header) {
    if (sign_of(name) == HeaderSign::Key || sign_of(name) == HeaderSign::Datum || suggests_labels(name)) return false;
    if (parse_number(name)) counts_up = name == std::to_string(numbers++) && counts_up;
  }
  return 2 * numbers > header.size() && !counts_up;
}

void SampleTable::take_header_as_row() {
  has_header_ = false;
  survey(is_whole_ ? SIZE_MAX : columns_.front().cells.size() + 1);
}

void SampleTable::survey_all() {
  if (!is_whole_) survey(SIZE_MAX);
}

std::map<std::size_t, Column> SampleTable::whole_columns(const Indices& chosen) const {
  std::vector<Column> found = is_whole_ || chosen.empty() ? select(columns_, chosen) : gather(chosen, SIZE_MAX);
  std::map<std::size_t, Column> whole;
  for (std::size_t k = 0; k < chosen.size(); ++k) whole[chosen[k]] = std::move(found[k]);
  return whole;
}

std::vector<Column> SampleTable::gather(const Indices& chosen, std::size_t most_rows) const {
  TableReader reader = rows();
  std::vector<Column> found(chosen.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) found[k].name = undo_csv_guards(reader.header().at(chosen[k]));
  std::vector<ValuePositions> positions(chosen.size());
  std::vector<TableCell> cells;
  std::size_t bytes = grid_ ? grid_->bytes() : 0;
  for (std::size_t row = 0; row < most_rows && reader.next(cells); ++row) {
    if (row * chosen.size() > kMaxSheetCells)
      throw Error(fmt::format("the sheet has more than the limit of {} cells", kMaxSheetCells));
    for (std::size_t k = 0; k < chosen.size(); ++k) bytes += add_cell(found[k], positions[k], cells[chosen[k]]);
    // The amount to ask for allows for the rest of the file, and for the images that follow.
    if (most_rows == SIZE_MAX) require_memory("reading the sheet", bytes, options_.memory.bytes, 32 * file_.size());
  }
  return found;
}

void SampleTable::survey(std::size_t most_rows) {
  columns_.clear();
  columns_ = gather(all_indices(rows().header().size()), most_rows);
  if (columns_.empty()) throw Error("the table has no header row", "add a first row that names the columns");
  Column& first = columns_.front();
  is_whole_ = first.cells.size() < most_rows;
  // R and pandas give the names of the rows no header, even where those are the images.
  const auto names_images = [](const Column& column) { return suggests_images(column.name); };
  if (first.name.empty() && (first.holds_file_names() || (columns_.size() == 2 && !first.is_numeric())) &&
      std::ranges::none_of(columns_, names_images))
    first.name = "row id";
}

std::string SampleTable::column_names() const {
  constexpr std::size_t kMaxNamed = 60;
  std::vector<std::string> names;
  for (const Column& column : std::span(columns_).first(std::min(columns_.size(), kMaxNamed)))
    names.push_back(in_quotes(column.name));
  return join(names, ", ") +
         (columns_.size() > kMaxNamed ? fmt::format(" and {} more", columns_.size() - kMaxNamed) : "");
}

}  // namespace svmtool
