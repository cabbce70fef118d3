#include "io/cell_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kMaxGridText = std::size_t{1} << 30U;

std::size_t grid_bytes(std::size_t text, std::size_t rows, std::size_t columns) {
  constexpr std::size_t kRowBytes = 64;
  return 2 * text + rows * (kRowBytes + columns * sizeof(std::uint32_t));
}

std::vector<TableCell> row_of_grid(const CellGrid& grid, std::size_t row) {
  std::vector<TableCell> cells(grid.columns());
  for (std::size_t j = 0; j < cells.size(); ++j) cells[j] = grid.at(row, j);
  return cells;
}

RowSource grid_rows(const CellGrid& grid, std::size_t first) {
  return [&grid, next = first](std::vector<TableCell>& cells) mutable -> std::size_t {
    if (next >= grid.rows()) return 0;
    cells = row_of_grid(grid, next++);
    return grid.lines.empty() ? next : grid.lines[next - 1];
  };
}

}  // namespace

void CellGrid::put(std::size_t row, std::size_t column, const TableCell& cell, std::size_t height, std::size_t width) {
  if (cell.type == TableCell::Blank && lines.empty()) return;
  const std::size_t row_count = std::max(rows_.size(), row + height);
  columns_ = std::max(columns_, column + width);
  if (std::max({row, column, height, width}) > kMaxSheetCells || row_count * columns_ > kMaxSheetCells)
    throw Error(fmt::format("the sheet has more than the limit of {} cells", kMaxSheetCells));
  written_bytes_ += height * width * (cell.text.size() + 2);
  if (written_bytes_ > kMaxGridText)
    throw Error("the sheet's cells take more than the limit of 1 GiB", "save it as CSV");
  if (height * width == 0) return;
  const std::size_t needed = grid_bytes(texts_.size() + cell.text.size(), row_count, columns_);
  require_memory("reading the sheet", memory_.held + needed, memory_.bytes, 8 * needed);

  const auto position = static_cast<std::uint32_t>(texts_.size());
  texts_ += static_cast<char>(cell.type);
  texts_.append(cell.text).push_back('\0');
  rows_.resize(row_count);
  for (std::vector<std::uint32_t>& cells : std::span(rows_).subspan(row, height)) {
    if (cells.empty()) cells.reserve(columns_);
    cells.resize(std::max(cells.size(), column + width));
    std::ranges::fill(std::span(cells).subspan(column, width), position);
  }
}

TableCell CellGrid::at(std::size_t row, std::size_t column) const {
  const std::uint32_t position = row < rows_.size() && column < rows_[row].size() ? rows_[row][column] : 0;
  if (position == 0 && !lines.empty()) return {TableCell::Missing};
  return {static_cast<TableCell::Type>(texts_[position]), &texts_[position + 1]};
}

std::size_t CellGrid::bytes() const { return grid_bytes(texts_.size(), rows_.size(), columns_); }

TableReader CellGrid::reader(const HeaderScorer& scorer) const {
  if (!lines.empty()) return {grid_rows(*this, 0), {}, scorer};
  std::vector<OpeningLine> opening;
  for (std::size_t i = 0; i < rows_.size() && opening.size() <= kMaxTitleLines; ++i) {
    if (!rows_[i].empty()) opening.push_back({i + 1, [this, i](char /*separator*/) { return row_of_grid(*this, i); }});
  }
  const HeaderPlace place = find_header(opening, ",", scorer);
  return {grid_rows(*this, place.line - 1), place, scorer};
}

}  // namespace svmtool
