#pragma once

#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/training/held_out.hpp"
#include "svmtool/training/memory_plan.hpp"
#include "svmtool/training/training_set.hpp"

namespace svmtool {

constexpr std::size_t kInnerFolds = 3;

struct GridPoint {
  Kernel kernel;
  double cost = 1;
  double validation_error = 0;
  bool converged = true;
};

/// The validation error of one kernel type over its grid.
struct Search {
  std::vector<GridPoint> points;  ///< C ascends; within one C, the kernel's parameters are in grid order.
  std::size_t best = 0;           ///< The first point with the least error, so ties go to the smallest C.
  std::size_t samples = 0;        ///< How many were used: fewer than all on a large set.
  HeldOutScores held_out;         ///< At the best point, if they were asked for.

  [[nodiscard]] const GridPoint& chosen() const { return points[best]; }
};

/// The steps by which one call of `search_parameters` advances its progress.
std::size_t search_steps(const KernelGrid& grid);

/// Cross-validates every point of the grid within `set`. Returns a search for each kernel type of the grid.
std::vector<Search> search_parameters(const TrainingSet& set, const TrainingOptions& options, const MemoryPlan& plan,
                                      bool keep_held_out, Progress& progress);

}  // namespace svmtool
