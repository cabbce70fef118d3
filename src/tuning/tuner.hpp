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
/// Returns nothing if it gave up: see `Recipe::to_beat`.
std::optional<TunedAdapters> tune_adapters(const LabelledData& data, const Recipe& recipe,
                                           const TrainingOptions& options, std::size_t spare, Observer& observer);

}  // namespace svmtool
