#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "io/cell.hpp"

// Finding the header of a table below any title, in any file format.
namespace svmtool {

/// How strongly the text of a cell suggests that its row is the header. A datum shows that the row is data.
enum class HeaderSign { Datum = -1, None = 0, Hint = 1, Key = 2 };
using HeaderScorer = std::function<HeaderSign(std::string_view cell)>;

/// The most lines that may stand above a header.
constexpr std::size_t kMaxTitleLines = 30;

/// One of the first lines of a table that are not empty.
struct OpeningLine {
  std::size_t number = 0;
  std::function<std::vector<TableCell>(char separator)> cells;
  bool is_comment = false;
  bool is_plain = false;  ///< The line has no separator but spaces.
};

struct HeaderPlace {
  std::size_t line = 0;
  char separator = ',';
  bool is_comment = false;     ///< The header follows "# ", as numpy.savetxt writes it.
  bool has_row_names = false;  ///< The header has no cell for the first column, as R's write.table writes it.
};

/// The header is the first row with a key, with two hints, or above a datum; or else the first that is as wide as the
/// row after it, which may also be the first row of a table that has no header. Throws if no line can be one.
HeaderPlace find_header(std::span<const OpeningLine> lines, std::string_view separators, const HeaderScorer& scorer);

}  // namespace svmtool
