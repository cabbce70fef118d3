#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "svmtool/error.hpp"

namespace svmtool {

/// Splits one record, which may span lines, into cells. Padding is dropped, except inside quotes. A space as the
/// separator stands for any run of them.
class RecordParser {
 public:
  RecordParser(char separator, std::vector<std::string>& cells) : separator_(separator), cells_(cells) {
    cells_.clear();
  }

  /// False if a quote is still open, so that the record goes on in the next line.
  bool feed(std::string_view line) {
    if (separator_ == ' ' && !open_) line = trim(line);
    while (true) {
      if (!open_) start_cell(line);
      if (open_ && !read_quoted(line)) return false;
      const std::size_t end = line.find(separator_);
      cells_.back() += trim(line.substr(0, end));
      if (end == std::string_view::npos) return true;
      line.remove_prefix(separator_ == ' ' ? std::min(line.size(), line.find_first_not_of(' ', end)) : end + 1);
    }
  }

  /// Whether each cell so far was in quotes.
  std::vector<bool> quoted;

 private:
  static constexpr std::size_t kMaxColumns = kMaxDimensions + 3;

  void start_cell(std::string_view& line) {
    if (cells_.size() == kMaxColumns) {
      throw Error(fmt::format("a row has more than the limit of {} feature columns", kMaxDimensions));
    }
    cells_.emplace_back();
    const std::size_t first = line.find_first_not_of(separator_ == '\t' ? " " : " \t");
    open_ = first != std::string_view::npos && line[first] == '"';
    quoted.push_back(open_);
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

}  // namespace svmtool
