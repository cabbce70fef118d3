#pragma once

#include <string>

#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

// The library says what is wrong. Only the command line knows its flags, and so what to type about it.
namespace svmtool::cli {

/// `message` with each setting that it names, such as `max_side`, spelt as its flag.
std::string with_flags(std::string message);

/// The library's own advice, and then the flags to type. May be empty.
std::string advice_for(const Error& error);

/// The failure as a row of results gives it: one line, with the flags to type. If the library has advice of its own,
/// all advice is left out, since a folder of images could repeat it many times.
Error in_one_line(const Error& failure);

/// The warning's message, and then any flags to type.
std::string worded(const Warning& warning);

}  // namespace svmtool::cli
