#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Text encodings, and base64.
namespace svmtool {

/// Turns text in one of iconv's encodings into another, a piece at a time.
class Transcoder {
 public:
  /// Throws a UsageError if the system does not know an encoding.
  Transcoder(const std::string& from, const std::string& to = "UTF-8");

  /// Converts `bytes` up to the first character that is invalid or cut off, and leaves the rest in `bytes`.
  std::string take(std::string_view& bytes);
  /// Converts all of `bytes`, or returns nothing if some are invalid.
  std::optional<std::string> whole(std::string_view bytes);

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

/// The encoding that the byte-order mark at the start of `head` names; empty without one.
std::string marked_encoding(std::string_view head);

std::string base64(std::string_view bytes);

}  // namespace svmtool
