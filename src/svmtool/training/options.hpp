#pragma once

#include <cstddef>
#include <cstdint>

#include "svmtool/base/memory.hpp"
#include "svmtool/kernel/grid.hpp"

namespace svmtool {

enum class Solver {
  Fast,    ///< Ours searches. libsvm trains the model, unless the set is large.
  Libsvm,  ///< libsvm searches too, and trains the model whenever its matrix fits.
};

enum class Split {
  Shuffled,
  Ordered,  ///< Each class is cut in natural name order, so that neighbouring shots stay together.
};

struct TrainingOptions {
  KernelGrid grid;
  Solver solver = Solver::Fast;
  Split split = Split::Shuffled;
  bool balanced = false;  ///< Treat all classes as equally important, whatever their sizes.
  std::uint64_t seed = 0;
  std::size_t memory = default_memory_budget();
};

}  // namespace svmtool
