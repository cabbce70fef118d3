#pragma once

#include <functional>
#include <span>
#include <string>

namespace svmtool::cli {

/// Hands the lines of stdin to `take` as soon as they are complete: one at a time from a slow writer, and many at once
/// from a fast one. Empty lines are passed over.
void for_arriving_lines(const std::function<void(std::span<const std::string>)>& take);

}  // namespace svmtool::cli
