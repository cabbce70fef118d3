#pragma once

#include <functional>
#include <string_view>

#include "io/line_reader.hpp"

namespace svmtool {

/// How much the text of a cell speaks for its row being the header.
enum class HeaderSign { Datum = -1, None = 0, Hint = 1, Key = 2 };
using HeaderJudge = std::function<HeaderSign(std::string_view cell)>;

struct HeaderPlace {
  std::size_t line = 0;
  char separator = ',';
  bool is_comment = false;  ///< It follows "# ", as numpy.savetxt writes it.
};

/// Finds the header below any title. It is the first row with a key, with two hints, or above a datum; or else the
/// first that is as wide as the row after it, which may also be the first row of a table that has no header.
HeaderPlace find_header(const TextFile& file, const HeaderJudge& judge);

}  // namespace svmtool
