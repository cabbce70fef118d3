#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "svmtool/io/input_file.hpp"

namespace svmtool {

/// Reads a text file line by line as UTF-8, whether it was saved as UTF-8, UTF-16, UTF-32 or Windows-1252, with or
/// without a byte-order mark, and with lines that end in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(const InputFile& file);

  /// Replaces `line` with the next one, without its ending. False at the end of the file.
  bool next(std::string& line);

  /// Of the line last read: its number from 1, and the characters that ended it.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view ending() const { return ending_; }

  /// Whether some line so far was not valid UTF-8, and so was taken for Windows-1252.
  [[nodiscard]] bool guessed_encoding() const { return guessed_encoding_; }

 private:
  bool fill();

  const InputFile& file_;
  const char* wide_encoding_ = nullptr;  ///< iconv's name for it; null for one byte a unit.
  std::size_t offset_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t number_ = 0;
  std::string_view ending_;
  bool guessed_encoding_ = false;
};

/// The bytes that a Windows-1252 file would hold for `utf8`; `utf8` itself if it has other characters.
std::string to_windows_1252(std::string_view utf8);

}  // namespace svmtool
