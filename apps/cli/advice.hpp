#pragma once

#include <string>

#include "svmtool/error.hpp"
#include "svmtool/observer.hpp"

// The library says what is wrong. Only the command line knows its flags, and so what to type about it.
namespace svmtool::cli {

/// `message` with each setting that it names, such as `max_side`, spelt as its flag.
std::string with_flags(std::string message);

/// The library's own advice, and then ours. May be empty.
std::string advice_for(const Error& error);

/// A row has no second line for advice. That about an image is left out, since a folder may repeat it many times.
Error in_one_line(const Error& failure);

/// The whole line: the message, and then any advice.
std::string worded(const Warning& warning);

}  // namespace svmtool::cli
