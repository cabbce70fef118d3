#include "base/control_group.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>

#include "base/tokens.hpp"

namespace svmtool {

ControlGroup::ControlGroup() {
  std::ifstream file("/proc/self/cgroup");
  std::getline(file, membership_, '\0');
}

std::vector<std::filesystem::path> ControlGroup::folders(const std::string& controller) const {
  std::vector<std::filesystem::path> found;
  std::istringstream lines(membership_);
  // A line is "id:controllers:/path"; version 2 of control groups leaves the controllers empty.
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() && std::ranges::count(split(controllers, ','), controller) == 0) continue;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      found.push_back(root_ / (controllers.empty() ? "" : controller) / group);
      if (group.empty()) break;
    }
  }
  return found;
}

std::size_t ControlGroup::memory() const {
  std::size_t least = SIZE_MAX;
  for (const std::filesystem::path& folder : folders("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::size_t limit = 0; std::ifstream(folder / name) >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

std::size_t ControlGroup::cores() const {
  std::size_t least = SIZE_MAX;
  for (const std::filesystem::path& folder : folders("cpu")) {
    // So many microseconds in each period; "max" or -1 for no limit.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min<std::size_t>(least, (quota - 1) / period + 1);
  }
  return least;
}

}  // namespace svmtool
