#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Taking text apart into words and numbers. Nothing here depends on the locale.
namespace svmtool {

std::vector<std::string> split(std::string_view text, char separator);
/// `text` without the spaces, tabs, line ends and no-break spaces around it.
std::string_view trim(std::string_view text);
/// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);
/// The decimal number that is the whole of `text`. "nan" and "inf" are numbers here: callers check.
std::optional<double> parse_number(std::string_view text);
/// Orders runs of digits by value, so that "shot2" comes before "shot10".
bool natural_less(std::string_view a, std::string_view b);

}  // namespace svmtool
