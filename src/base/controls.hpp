#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace svmtool {

using ControlSpelling = std::function<std::string(std::uint32_t code, std::string_view bytes)>;

/// `as_utf8(text)`, with each control character that `printable` spells out replaced by what `spell` makes of it.
std::string replace_controls(std::string_view text, const ControlSpelling& spell);

}  // namespace svmtool
