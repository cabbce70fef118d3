#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace svmtool {

/// The limits that a container puts on a process: the tightest of its control group and of that group's ancestors.
class ControlGroup {
 public:
  /// Our own.
  ControlGroup();
  /// `membership` is the text of /proc/PID/cgroup, and the hierarchy is mounted at `root`.
  ControlGroup(std::filesystem::path root, std::string membership)
      : root_(std::move(root)), membership_(std::move(membership)) {}

  /// In bytes, and in whole cores rounded up. Without a limit, the largest size_t.
  [[nodiscard]] std::size_t memory() const;
  [[nodiscard]] std::size_t cores() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> folders(const std::string& controller) const;

  std::filesystem::path root_ = "/sys/fs/cgroup";
  std::string membership_;
};

}  // namespace svmtool
