#include "base/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "svmtool/error.hpp"
#include "svmtool/resources.hpp"

namespace svmtool {

std::size_t control_group_limit(const std::filesystem::path& root, const std::string& membership) {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::istringstream lines(membership);
  // A line is "id:controllers:/path"; version 2 of control groups leaves the controllers empty.
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const char* name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      std::ifstream file(root / controllers / group / name);
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

std::size_t default_memory_budget() {
  std::ostringstream membership;
  membership << std::ifstream("/proc/self/cgroup").rdbuf();
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(
             {physical, control_group_limit("/sys/fs/cgroup", membership.str()), address_space.rlim_cur}) /
         2;
}

std::string format_size(std::size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / kMebibyte;
  if (mebibytes < 1024) return fmt::format("{}M", std::ceil(mebibytes));
  return fmt::format("{}G", std::ceil(mebibytes / 1024 * 10) / 10);
}

void require_memory(std::string_view what, std::size_t needed, std::size_t budget) {
  if (needed <= budget) return;
  throw Error(
      fmt::format("{} needs {} of memory, but the budget is {}", what, format_size(needed), format_size(budget)), "",
      {Diagnosis::OverBudget, format_size(needed)});
}

void FeatureBudget::require(std::size_t rows, std::size_t dimensions) const {
  require_memory(fmt::format("working on {} x {} features", rows, dimensions), needed(rows, dimensions), bytes);
}

}  // namespace svmtool
