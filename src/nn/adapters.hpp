#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/views.hpp"
#include "nn/arithmetic.hpp"
#include "nn/settings.hpp"

// Low-rank adapters (Hu et al., 2021) change each linear map of a frozen network from y = x W' to
//
//   y = x W' + (x down') up,
//
// where `down` and `up` have only kAdapterRank rows. All of a network's factors lie in one vector, which is what the
// optimiser moves and what a model stores.
namespace svmtool {

/// The rank fills one SIMD vector of the widest instruction set, so a lower rank would be no faster.
constexpr std::size_t kAdapterRank = kRowAlignment;

/// The linear maps of one transformer layer, in the order in which they are applied.
enum LayerMap : std::size_t { QueryKeyValue, AttentionOutput, Expand, Contract };
constexpr std::size_t kLayerMaps = 4;

/// Where the factors of one map lie in the vector: `down`, and then `up`. Their rows are padded with zeros.
struct AdapterPlace {
  std::size_t offset = 0;
  std::size_t inputs = 0;
  std::size_t outputs = 0;

  template <class T>
  [[nodiscard]] MatrixView<T> down(std::span<T> all) const {
    return {&all[offset], kAdapterRank, inputs, aligned(inputs)};
  }
  template <class T>
  [[nodiscard]] MatrixView<T> up(std::span<T> all) const {
    return {&all[offset + kAdapterRank * aligned(inputs)], kAdapterRank, outputs, aligned(outputs)};
  }
  [[nodiscard]] std::size_t end() const { return offset + kAdapterRank * (aligned(inputs) + aligned(outputs)); }
};

/// The place of each map, layer after layer.
std::vector<AdapterPlace> adapter_places(const NetworkShape& shape);

/// The number of values in all of a network's adapters.
inline std::size_t adapter_size(const NetworkShape& shape) { return adapter_places(shape).back().end(); }

/// Adds up' down to `weights`, which have a row for each output. The adapter then costs no time.
void merge_adapter(const Arithmetic& arithmetic, const AdapterPlace& place, std::span<const float> adapters,
                   std::span<float> weights);

}  // namespace svmtool
