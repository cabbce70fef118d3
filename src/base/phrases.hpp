#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

// Lists, counts and names as messages and reports word them. svmtool/names.hpp declares the rest.
namespace svmtool {

std::string join(std::span<const std::string> parts, std::string_view separator);
/// "a, b, c and 4 more": the first few of `names`, printable.
std::string list_some(std::span<const std::string> names);
/// "1 image", "2 images", "2 classes".
std::string count_of(std::size_t count, std::string_view noun);

/// At most the first `bytes` of `text`, and no part of a character.
std::string_view cut_to(std::string_view text, std::size_t bytes);
/// `cut_to`, made printable, with "..." in the place of what was cut.
std::string excerpt(std::string_view text, std::size_t bytes);

using ControlSpelling = std::function<std::string(std::uint32_t code, std::string_view bytes)>;

/// `as_utf8(text)`, with each control character that `printable` spells out replaced by what `spell` makes of it.
std::string replace_controls(std::string_view text, const ControlSpelling& spell);

}  // namespace svmtool
