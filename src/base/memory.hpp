#pragma once

#include <string>
#include <string_view>

namespace svmtool {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// "512M", "1.5G": a size as people type it, rounded up.
std::string format_size(std::size_t bytes);

/// Throws an Error if `what` needs more than `budget`. The Error suggests a budget of `needed + more`, where `more`
/// allows for later needs that are not known exactly yet.
void require_memory(std::string_view what, std::size_t needed, std::size_t budget, std::size_t more = 0);

}  // namespace svmtool
