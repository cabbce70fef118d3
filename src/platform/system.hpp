#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// The machine and the process: limits, memory and the environment.
namespace svmtool {

/// The limits that a container puts on a process: the tightest of its control group and of that group's ancestors.
class ControlGroup {
 public:
  /// The group of this process.
  ControlGroup();
  /// `membership` is the text of /proc/PID/cgroup, and the hierarchy is mounted at `root`.
  ControlGroup(std::filesystem::path root, std::string membership)
      : root_(std::move(root)), membership_(std::move(membership)) {}

  /// The limits in bytes, and in whole cores rounded up. Where there is none, the largest size_t.
  [[nodiscard]] std::size_t memory() const;
  [[nodiscard]] std::size_t cores() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> folders(const std::string& controller) const;

  std::filesystem::path root_ = "/sys/fs/cgroup";
  std::string membership_;
};

/// Whether the processor has a dot product of bytes for vectors of `vector_bytes`, and `limit_instruction_set` has not
/// ruled it out.
bool multiplies_bytes(std::size_t vector_bytes);

/// Memory that costs nothing until it is written, and then comes in large pages, which fault 500 times less often.
std::shared_ptr<void> reserve_untouched(std::size_t bytes);

/// The value of an environment variable. Empty if it is not set.
std::string environment(const char* name);

/// $XDG_CACHE_HOME, or else ~/.cache. Empty if there is no home either.
std::filesystem::path cache_home();

}  // namespace svmtool
