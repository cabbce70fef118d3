#pragma once

#include "svmtool/model/model.hpp"
#include "svmtool/training/search.hpp"

namespace svmtool {

struct Fit {
  Model model;  ///< Without references for novelty.
  /// How many held-out samples the calibration rests on, and their error; 0 if there is none.
  std::size_t calibration_samples = 0;
  double calibration_error = 0;
};

/// Trains on all of `set` at the point that `search` chose, and advances `progress` once for each machine.
///
/// If `calibrated`, the model gets probabilities. With libsvm they are fitted on `search.held_out`. A set that is
/// trained by blocks may be far larger than the search's sample, and its machines far better; so these are first
/// solved without a bounded hold-out, scored on it, and then solved on with it.
Fit fit_model(const TrainingSet& set, const Search& search, const TrainingOptions& options, const MemoryPlan& plan,
              bool calibrated, Progress& progress);

}  // namespace svmtool
