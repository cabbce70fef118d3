#pragma once

#include <string>
#include <string_view>

#include "base/tokens.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

// The reasons for refusing an image, worded alike for every format.
namespace svmtool {

inline Error cut_off(std::string_view format) {
  return Error("the " + std::string(format) + " file is cut off", "copy or download it again");
}

inline Error damaged(std::string_view format, std::string_view detail) {
  return Error("the " + std::string(format) + " file is damaged: " + printable(trim(detail)));
}

inline Error unreadable(std::string_view encoding) {
  return Error("an encoding that svmtool cannot read: " + printable(trim(encoding)), "convert it to PNG or JPEG");
}

}  // namespace svmtool
