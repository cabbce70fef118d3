#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/encoding.hpp"
#include "platform/files.hpp"

namespace svmtool {

/// A text file is in the encoding that its byte-order mark names; without one, in `encoding`; without that, in UTF-8.
struct TextFile {
  const InputFile& file;
  std::string encoding;
};

/// Reads a text file line by line as UTF-8. Lines may end in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(const TextFile& text);

  /// Replaces `line` with the next one, without its ending. False at the end of the file.
  bool next(std::string& line);

  /// The next bytes, whatever lines they hold. The view lasts until the next call, and is empty at the end of the file.
  std::string_view next_piece();

  /// The number of the line last read, from 1, and the characters that ended that line.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view ending() const { return ending_; }

  /// `utf8` in the file's own encoding. Nothing if that is UTF-8, or cannot spell the text.
  [[nodiscard]] std::optional<std::string> as_saved(std::string_view utf8) const;

 private:
  bool fill();

  const InputFile& file_;
  std::string encoding_;
  std::optional<Transcoder> transcoder_;  ///< Unset for UTF-8.
  std::size_t offset_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t number_ = 0;
  std::string_view ending_;
};

}  // namespace svmtool
