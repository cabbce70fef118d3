#pragma once

#include <vector>

#include "base/progress.hpp"
#include "features/feature_space.hpp"
#include "learning/grid_point.hpp"
#include "learning/memory_plan.hpp"
#include "learning/targets.hpp"
#include "learning/training_set.hpp"

namespace svmtool {

constexpr std::size_t kInnerFolds = 3;

struct ScoredSearch : Search {
  HeldOutScores held_out;  ///< The decisions at the best point, if they were asked for and the task uses them.
};

/// The steps by which one call of `search_parameters` advances its progress.
std::size_t search_steps(const KernelGrid& grid);

/// Cross-validates every point of the grid within `set`. Returns a search for each kernel type of the grid.
std::vector<ScoredSearch> search_parameters(const TrainingSet& set, const TrainingOptions& options,
                                            const MemoryPlan& plan, bool keep_held_out, Progress& progress);

/// Searches one log kernel alone, which is enough to compare features by. It takes `kInnerFolds` steps.
Search quick_search(const TrainingSet& set, TrainingOptions options, const MemoryPlan& plan, Progress& progress);

/// See `TaskTraits::needs_close_folds`.
constexpr std::size_t kCloseFolds = 10;

/// The held-out decision at `point` on each sample of `set`, from `kCloseFolds` folds.
HeldOutScores closely_held_out(const TrainingSet& set, const GridPoint& point, TrainingOptions options);

/// The training set of `rows`, with the column scaling and the one of `options.mixes` that do best within them, in the
/// inner folds of the search and with the log kernel. The usual scaling and the first mix stand unless another does
/// clearly better. The choice is the same for every kernel, so they can share their distances.
TrainingSet best_weighted_set(const LabelledData& data, const Indices& rows, const Subspace& part,
                              const TrainingOptions& options, const MemoryPlan& plan, Progress& progress);

/// The steps by which one call of `best_weighted_set` advances its progress; 0 if it has nothing to choose.
std::size_t weighting_steps(const FeatureSpace& space, const TrainingOptions& options);

}  // namespace svmtool
