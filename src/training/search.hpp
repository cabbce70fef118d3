#pragma once

#include <vector>

#include "base/progress.hpp"
#include "features/feature_space.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/training.hpp"
#include "training/held_out.hpp"
#include "training/memory_plan.hpp"
#include "training/training_set.hpp"

namespace svmtool {

constexpr std::size_t kInnerFolds = 3;

struct ScoredSearch : Search {
  HeldOutScores held_out;  ///< At the best point, if they were asked for. A regression has none.
};

/// The steps by which one call of `search_parameters` advances its progress.
std::size_t search_steps(const KernelGrid& grid);

/// Cross-validates every point of the grid within `set`. Returns a search for each kernel type of the grid.
std::vector<ScoredSearch> search_parameters(const TrainingSet& set, const TrainingOptions& options,
                                            const MemoryPlan& plan, bool keep_held_out, Progress& progress);

/// A regression's intervals rest on folds of a tenth. Machines that lack a third of the samples, as those of the search
/// do, err so much more than the final one that their intervals would be too wide.
constexpr std::size_t kCloseFolds = 10;

/// The decision at `point` on each sample of `set`, from such folds.
HeldOutScores closely_held_out(const TrainingSet& set, const GridPoint& point, TrainingOptions options);

/// The one of `options.mixes` that does best within `rows`, in the inner folds of the search and with the log kernel.
/// The first stands unless another is ahead by over a standard error: with few mistakes, the rest is noise.
/// The choice is the same for every kernel, so they can share their distances.
double choose_mix(const LabelledData& data, const Indices& rows, const Subspace& part, const TrainingOptions& options,
                  const MemoryPlan& plan, Progress& progress);

/// The steps by which one call of `choose_mix` advances its progress.
std::size_t mix_steps(const FeatureSpace& space, const TrainingOptions& options);

}  // namespace svmtool
