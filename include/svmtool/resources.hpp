#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "svmtool/error.hpp"

// The cores and the memory that the library may use.
namespace svmtool {

/// Runs `work` with `threads` threads for the library's loops; 0 means one for each core, or as many as a
/// container's CPU quota allows.
/// Results never depend on the number.
SVMTOOL_API void with_threads(std::size_t threads, const std::function<void()>& work);

/// The number of threads that parallel work may use here.
SVMTOOL_API std::size_t thread_count();

/// Keeps all later work to the instructions of `name`, "avx2" or "sse4", as on an older processor. Call it before any
/// work. Throws a UsageError on another name.
SVMTOOL_API void limit_instruction_set(std::string_view name);

/// In bytes: half of the least of the machine's memory, the container's limit, and the process's address-space limit.
SVMTOOL_API std::size_t default_memory_budget();

/// The size of a data set, as far as memory depends on it.
struct DataSize {
  std::size_t samples = 0;
  std::size_t dimensions = 0;
  std::size_t classes = 0;
  std::size_t bytes = samples * dimensions * sizeof(float);  ///< The memory of its features.
};

/// The memory that may be used, and how much of it the coming work takes. Readers check it before they allocate, so
/// that a job that cannot fit is refused early, with the whole amount.
struct SVMTOOL_API FeatureBudget {
  std::size_t bytes = SIZE_MAX;
  std::size_t held = 0;  ///< What is taken already, by a model for instance.
  /// What the work takes, the features included. If unset, it takes only the features.
  std::function<std::size_t(const DataSize&)> work{};

  [[nodiscard]] std::size_t needed(const DataSize& size) const;
  /// Throws an Error that gives the amount to ask for, if more is needed than there is.
  void require(const DataSize& size) const;
};

}  // namespace svmtool
