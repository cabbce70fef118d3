#pragma once

#include <string>
#include <string_view>

namespace svmtool {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// "512M", "1.5G": a size as people type it, rounded up.
std::string format_size(std::size_t bytes);

/// Throws an Error that gives the amount to ask for, if `what` needs more than `budget`. That amount is `more` higher,
/// for what must follow and is not known yet.
void require_memory(std::string_view what, std::size_t needed, std::size_t budget, std::size_t more = 0);

}  // namespace svmtool
