#pragma once

#include <span>
#include <string>
#include <string_view>

// Lists and counts as messages and reports word them.
namespace svmtool {

std::string join(std::span<const std::string> parts, std::string_view separator);
/// "a, b, c and 4 more": the first few of `names`, printable.
std::string list_some(std::span<const std::string> names);
/// "1 image", "2 images", "2 classes".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace svmtool
