#pragma once

#include <string>

#include "svmtool/error.hpp"

namespace svmtool::python {

/// `message`, and on further lines `advice` and what a caller in Python can do about `diagnosis`.
std::string worded(std::string message, const std::string& advice, const Diagnosis& diagnosis);

}  // namespace svmtool::python
