#pragma once

#include <span>
#include <string>
#include <vector>

#include "svmtool/base/observer.hpp"
#include "svmtool/model/model.hpp"
#include "svmtool/training/search.hpp"

namespace svmtool {

/// The best point of one feature set and kernel.
struct Candidate {
  std::string features;
  GridPoint point;
};

struct TrainingSummary {
  std::vector<Candidate> candidates;
  std::size_t search_samples = 0;  ///< 0 if there was nothing to choose on a large set, so that no search ran.
  std::size_t calibration_samples = 0;
  double calibration_error = 0;
};

struct Trained {
  Model model;
  TrainingSummary summary;
};

/// Searches each feature set and kernel, and trains the one with the least validation error on all of `data`.
/// With no `sets`, all of the data's features are used.
Trained train_model(const Dataset& data, std::span<const FeatureSet> sets, TrainingOptions options, Observer& observer);

}  // namespace svmtool
