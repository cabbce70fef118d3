#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Names of files and classes are bytes, and need not be UTF-8. Nothing here depends on the locale.
namespace svmtool {

bool is_utf8(std::string_view text);

/// Valid UTF-8 in which each stray byte of `text` is spelt \xNN, so that different names stay different.
std::string as_utf8(std::string_view text);

/// Like `as_utf8`, with control characters spelt out too: safe for a terminal, and always one line.
std::string printable(std::string_view text);

/// A printable excerpt of `text` in double quotes, for messages.
std::string in_quotes(std::string_view text);

/// `text` as one word of a POSIX shell command.
std::string shell_word(std::string_view text);

std::string base64(std::string_view bytes);

/// The number of characters in valid UTF-8.
std::size_t character_count(std::string_view text);

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// "a, b, c and 4 more": the first few of `names`, printable.
std::string list_some(std::span<const std::string> names);

/// "1 image", "2 images", "2 classes".
std::string count_of(std::size_t count, std::string_view noun);

/// The decimal number that is the whole of `text`. "nan" and "inf" are numbers here: callers check.
std::optional<double> parse_number(std::string_view text);

/// Orders runs of digits by value, so that "shot2" comes before "shot10".
bool natural_less(std::string_view a, std::string_view b);

}  // namespace svmtool
