#pragma once

#include <optional>
#include <vector>

#include "tuning/recipe.hpp"

namespace svmtool {

struct TunedAdapters {
  std::vector<float> values;
  Flips flips = Flips::None;
};

/// Learns adapters by `recipe`. With `spare` bytes beyond `tuning_bytes`, more threads work, which changes no result.
///
/// With an error `to_beat`, it may give up from halfway on, and return nothing: once the training images are learned,
/// and the held-out error has neither been below that, nor a tenth below the one that it began with.
std::optional<TunedAdapters> tune_adapters(const LabelledData& data, const Recipe& recipe,
                                           const TrainingOptions& options, std::size_t spare,
                                           std::optional<double> to_beat, Observer& observer);

}  // namespace svmtool
