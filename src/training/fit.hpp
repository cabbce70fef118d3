#pragma once

#include <cstddef>

#include "base/progress.hpp"
#include "model/classifier.hpp"
#include "svmtool/model.hpp"
#include "svmtool/training.hpp"
#include "training/advice.hpp"
#include "training/memory_plan.hpp"
#include "training/search.hpp"
#include "training/training_set.hpp"

namespace svmtool {

struct Fit {
  ClassifierHead head;  ///< Without references for novelty.
  TrainingRecord record;
  /// How many held-out samples the calibration rests on, and their error; 0 if there is none.
  std::size_t calibration_samples = 0;
  double calibration_error = 0;
  NamingCounts namings{};
};

/// Trains on all of `set` at the point that `search` chose, and advances `progress` once for each machine.
///
/// If `calibrated`, the model gets probabilities, which several labels always need, or intervals. With libsvm they are
/// fitted on `search.held_out`, or on `closely_held_out`. A set that is trained by blocks may be far larger than the
/// search's sample, and its machines far better; so these are first solved without a bounded hold-out, scored on it,
/// and then solved on with it. A threshold for `options.miss_rate` is chosen on the same decisions, and so needs
/// `calibrated` too.
Fit fit_model(const TrainingSet& set, const ScoredSearch& search, const TrainingOptions& options,
              const MemoryPlan& plan, bool calibrated, Progress& progress);

}  // namespace svmtool
