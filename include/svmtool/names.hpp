#pragma once

#include <string>
#include <string_view>

#include "svmtool/error.hpp"

// Names of files and classes are bytes, and need not be UTF-8. These make them safe to show, in any locale.
namespace svmtool {

SVMTOOL_API bool is_utf8(std::string_view text);
/// Valid UTF-8 in which each stray byte of `text` is spelt \xNN, so that different names stay different.
SVMTOOL_API std::string as_utf8(std::string_view text);
/// Like `as_utf8`, with control characters spelt out too: safe for a terminal, and always one line.
SVMTOOL_API std::string printable(std::string_view text);
/// A printable excerpt of `text` in double quotes, for messages.
SVMTOOL_API std::string in_quotes(std::string_view text);
/// The number of characters in valid UTF-8.
SVMTOOL_API std::size_t character_count(std::string_view text);

/// `text` as one word of a POSIX shell command.
SVMTOOL_API std::string shell_word(std::string_view text);

}  // namespace svmtool
