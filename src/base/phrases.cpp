#include "base/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "svmtool/names.hpp"

namespace svmtool {

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string list_some(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 5);
  const std::string listed = printable(join(names.first(shown), ", "));
  return shown == names.size() ? listed : fmt::format("{} and {} more", listed, names.size() - shown);
}

std::string count_of(std::size_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace svmtool
