#pragma once

#include <string_view>

namespace svmtool {

/// The release, such as "1.0.0".
std::string_view release();

}  // namespace svmtool
