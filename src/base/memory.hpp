#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace svmtool {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// The tightest memory limit on the control group that `membership` (the text of /proc/self/cgroup) names, or on its
/// ancestors, in the hierarchy mounted at `root`. Without one, the largest size_t.
std::size_t control_group_limit(const std::filesystem::path& root, const std::string& membership);

/// "512M", "1.5G": a size as people type it, rounded up.
std::string format_size(std::size_t bytes);

/// Throws an Error that gives the amount to ask for, if `what` needs more than `budget`.
void require_memory(std::string_view what, std::size_t needed, std::size_t budget);

}  // namespace svmtool
