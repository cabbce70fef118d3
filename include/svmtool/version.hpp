#pragma once

#include <string_view>

#include "svmtool/error.hpp"

namespace svmtool {

/// The release, such as "1.0.0".
SVMTOOL_API std::string_view release();

}  // namespace svmtool
