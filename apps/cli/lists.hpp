#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

// Lists as the command line writes them: rbf,log.
namespace svmtool::cli {

inline std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

inline std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> items(1);
  for (const char c : text) {
    if (c == separator) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

}  // namespace svmtool::cli
