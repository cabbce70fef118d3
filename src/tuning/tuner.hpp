#pragma once

#include <optional>
#include <vector>

#include "tuning/recipe.hpp"

namespace svmtool {

struct TunedAdapters {
  std::vector<float> values;
  Flips flips = Flips::None;
};

/// The memory that tuning takes on one thread, besides the data's features.
std::size_t tuning_bytes(const LabelledData& data, const Recipe& recipe);

/// Learns adapters by `recipe`, in `memory` bytes. The result depends neither on those nor on the number of threads.
///
/// With an error `to_beat`, it gives up halfway, and returns nothing, unless its held-out error has been below that, or
/// a tenth below the one that it began with.
std::optional<TunedAdapters> tune_adapters(const LabelledData& data, const Recipe& recipe,
                                           const TrainingOptions& options, std::size_t memory,
                                           std::optional<double> to_beat, Observer& observer);

}  // namespace svmtool
