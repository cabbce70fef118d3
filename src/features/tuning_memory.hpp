#pragma once

#include "base/memory.hpp"
#include "nn/settings.hpp"
#include "svmtool/resources.hpp"

// The sizes on which the memory of tuning depends. They are here so that a run which cannot fit is refused before its
// images are read.
namespace svmtool {

constexpr std::size_t kTuningBatch = 16;
/// The linear head is first fitted on at most this many images.
constexpr std::size_t kMaxProbed = 2000;
/// Large photographs are slow to decode, so up to this many bytes of them are kept, reduced to `kept_side`.
constexpr std::size_t kMaxKeptBytes = 128 * kMebibyte;
constexpr int kept_side(int side) { return side + side / 4; }

/// The most memory that tuned features, with their copy of the samples, add to frozen features of this `size`.
inline std::size_t tuned_feature_bytes(const DataSize& size) { return FeatureBudget().needed(size); }

/// The memory that tuning `network` on one thread adds to frozen features of this `size`, the tuned features included.
std::size_t tuning_bytes(const NetworkSettings& network, const DataSize& size);

}  // namespace svmtool
