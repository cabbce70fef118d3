#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>

#include "svmtool/base/memory.hpp"

namespace svmtool {

/// The memory at hand, and how much of it the coming work takes for a feature matrix. Readers check it before they
/// allocate, so that a job that cannot fit is refused early, with the whole amount.
struct FeatureBudget {
  std::size_t bytes = SIZE_MAX;
  std::size_t copies = 1;
  std::size_t workspace = 0;

  [[nodiscard]] std::size_t needed(std::size_t rows, std::size_t dimensions) const {
    return copies * rows * dimensions * sizeof(float) + workspace;
  }
  void require(std::size_t rows, std::size_t dimensions) const {
    require_memory(fmt::format("working on {} x {} features", rows, dimensions), needed(rows, dimensions), bytes);
  }
};

/// What every reader of feature vectors needs to know.
struct TableOptions {
  bool need_labels = true;
  FeatureBudget memory;
};

}  // namespace svmtool
