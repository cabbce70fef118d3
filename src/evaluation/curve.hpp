#pragma once

#include <vector>

#include "learning/memory_plan.hpp"
#include "learning/training_set.hpp"

// The learning curve: how the error of one fold falls as its training part grows.
namespace svmtool {

/// The rows of half of `set`, of half of that, and so on, while each class could still have two. The halves keep
/// related samples together and the classes in proportion.
std::vector<Indices> halvings(const TrainingSet& set, const TrainingOptions& options);

/// The answers for `held_out` of a model that learns from some `rows` of `set`, at the parameters that were `chosen` on
/// all of it. Nothing is searched, so all halvings together cost less than the fold's own model.
std::vector<Outcome> answers_from_part(const TrainingSet& set, const Indices& rows, const GridPoint& chosen,
                                       const Indices& held_out, TrainingOptions options, const MemoryPlan& plan);

/// Whether a head gives other answers once it is calibrated. Balancing shifts the decisions by the calibration's
/// offsets, and thresholds need the same held-out decisions.
inline bool answers_need_calibration(const Task& task, const TrainingOptions& options) {
  return options.balanced || options.miss_rate || task.fits_thresholds;
}

}  // namespace svmtool
