#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/tokens.hpp"
#include "data/readers/layout.hpp"
#include "data/readers/masks.hpp"
#include "svmtool/error.hpp"

/// An input is the paths of a folder's pictures, one on each line. Whatever is read of them must be read once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace svmtool;
  const std::vector<std::string> lines = split(std::string(data, data + size), '\n');
  std::set<std::string> paths;
  for (const std::string& line : lines) {
    if (("/" + line + "/").find("//") == std::string::npos && line.find("..") == std::string::npos) paths.insert(line);
  }
  std::vector<std::string> images(paths.begin(), paths.end());
  take_masks("absent", images);
  try {
    const Layout layout = find_layout("absent", {"", images}, {.usual_part = static_cast<Part>(size % 4)});
    for (const ClassLevel& level : layout.levels) {
      for (const auto& entry : level.classes) {
        for (const std::string& file : entry.second.files) {
          if (paths.erase(file) != 1) __builtin_trap();
        }
      }
    }
    if (layout.levels.empty()) __builtin_trap();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
