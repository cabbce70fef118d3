#pragma once

#include <vector>

#include "base/progress.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/training.hpp"
#include "training/held_out.hpp"
#include "training/memory_plan.hpp"
#include "training/training_set.hpp"

namespace svmtool {

constexpr std::size_t kInnerFolds = 3;

struct ScoredSearch : Search {
  HeldOutScores held_out;  ///< At the best point, if they were asked for.
};

/// The steps by which one call of `search_parameters` advances its progress.
std::size_t search_steps(const KernelGrid& grid);

/// Cross-validates every point of the grid within `set`. Returns a search for each kernel type of the grid.
std::vector<ScoredSearch> search_parameters(const TrainingSet& set, const TrainingOptions& options,
                                            const MemoryPlan& plan, bool keep_held_out, Progress& progress);

}  // namespace svmtool
