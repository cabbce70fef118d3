#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "svmtool/error.hpp"

// The cores and the memory that the library may use.
namespace svmtool {

/// Runs `work` with `threads` threads for the library's loops; 0 means one for each core, as outside such a call.
/// Results never depend on the number.
SVMTOOL_API void with_threads(std::size_t threads, const std::function<void()>& work);

/// Keeps all later work to the instructions of `name`, "avx2" or "sse4", as on an older processor. Call it before any
/// work. Throws a UsageError on another name.
SVMTOOL_API void limit_instruction_set(std::string_view name);

/// In bytes: half of the least of the machine's memory, the container's limit, and the process's address-space limit.
SVMTOOL_API std::size_t default_memory_budget();

/// The memory at hand, and how much of it the coming work takes for a feature matrix. Readers check it before they
/// allocate, so that a job that cannot fit is refused early, with the whole amount.
struct SVMTOOL_API FeatureBudget {
  std::size_t bytes = SIZE_MAX;
  std::size_t copies = 1;
  std::size_t workspace = 0;

  [[nodiscard]] std::size_t needed(std::size_t rows, std::size_t dimensions) const {
    return copies * rows * dimensions * sizeof(float) + workspace;
  }
  /// Throws an Error that gives the amount to ask for, if more is needed than there is.
  void require(std::size_t rows, std::size_t dimensions) const;
};

}  // namespace svmtool
