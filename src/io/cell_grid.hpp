#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "io/cell.hpp"
#include "io/table_reader.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {

/// A table that must be whole before its first row can be read: a workbook's sheet, or JSON. A cell takes four bytes
/// and its text, and a repeated cell shares that text.
class CellGrid {
 public:
  explicit CellGrid(FeatureBudget memory = {}) : memory_(std::move(memory)) {}

  /// Rows and columns count from 0. A cell that is repeated or merged fills several. Throws beyond the limits on cells,
  /// on their text, and on memory.
  void put(std::size_t row, std::size_t column, const TableCell& cell, std::size_t height = 1, std::size_t width = 1);
  [[nodiscard]] TableCell at(std::size_t row, std::size_t column) const;

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t bytes() const;

  /// A reader at the first row below the header. The grid must outlive it.
  [[nodiscard]] TableReader reader(const HeaderScorer& scorer) const;

  std::string name;  ///< The name of a workbook's sheet.
  /// For JSON, the line of each row. Row 0 is then the header, and a cell that was never put is null.
  std::vector<std::size_t> lines;

 private:
  FeatureBudget memory_;
  std::string texts_ = std::string(2, '\0');      ///< Each cell's type, text and a zero byte. The first cell is blank.
  std::vector<std::vector<std::uint32_t>> rows_;  ///< Positions in `texts_`.
  std::size_t columns_ = 0;
  std::size_t written_bytes_ = 0;  ///< What the cells would take as CSV.
};

}  // namespace svmtool
