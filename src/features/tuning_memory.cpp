#include "features/tuning_memory.hpp"

#include <algorithm>

#include "features/feature_space.hpp"
#include "nn/adapted_network.hpp"
#include "nn/pooling.hpp"

namespace svmtool {

std::size_t tuning_bytes(const NetworkSettings& network, const DataSize& size) {
  const std::size_t width = kPooledBlocks * network.shape.width;
  const std::size_t scores = aligned(std::max<std::size_t>(1, size.classes));
  // Besides gradients, the adapters and the head each have the optimiser's three arrays, and copies for the passes and
  // the checkpoint.
  const std::size_t adapters = (kTuningBatch + 12) * adapter_size(network.shape);
  const std::size_t head = 13 * width * scores + 3 * std::min(size.samples, kMaxProbed) * (width + scores);
  const std::size_t transposes = network.shape.weight_count() * (network.precision == Precision::Float ? 4 : 1);
  const std::size_t side = kept_side(network.side);
  return network_bytes(network) + transposes + sizeof(float) * (adapters + head) +
         2 * AdaptedNetwork::tape_bytes(network) + std::min(kMaxKeptBytes, size.samples * 3 * side * side) +
         tuned_feature_bytes(size);
}

}  // namespace svmtool
