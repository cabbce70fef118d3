#pragma once

#include "base/memory.hpp"
#include "nn/settings.hpp"
#include "svmtool/resources.hpp"

// The sizes on which the memory of tuning depends. They are here so that a run which cannot fit is refused before its
// images are read.
namespace svmtool {

constexpr std::size_t kTuningBatch = 16;
/// The linear head is first fitted on at most this many images.
constexpr std::size_t kMostProbed = 2000;
/// Large photographs are slow to decode, so this much of those is kept, a little larger than the network's side.
constexpr std::size_t kMostKeptBytes = 128 * kMebibyte;
constexpr int kept_side(int side) { return side + side / 4; }

/// What the features of a tuned network take at most, with their copy of the samples, beside frozen ones of this
/// `size`.
inline std::size_t tuned_feature_bytes(const DataSize& size) { return FeatureBudget().needed(size); }

/// What tuning `network` takes on one thread, with the tuned features, beside frozen ones of this `size`.
std::size_t tuning_bytes(const NetworkSettings& network, const DataSize& size);

}  // namespace svmtool
