#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace svmtool {

/// Empty if it is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// $XDG_CACHE_HOME, or else ~/.cache. Empty if there is no home either.
inline std::filesystem::path cache_home() {
  if (!environment("XDG_CACHE_HOME").empty()) return environment("XDG_CACHE_HOME");
  return environment("HOME").empty() ? "" : environment("HOME") + "/.cache";
}

}  // namespace svmtool
