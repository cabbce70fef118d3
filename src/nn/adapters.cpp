#include "nn/adapters.hpp"

#include <algorithm>

#include "nn/linear.hpp"

namespace svmtool {

std::vector<AdapterPlace> adapter_places(const NetworkShape& shape) {
  const std::array inputs{shape.width, shape.width, shape.width, shape.hidden};
  const std::array outputs{3 * shape.width, shape.width, shape.hidden, shape.width};
  std::vector<AdapterPlace> places;
  for (std::size_t m = 0; m < shape.layers * kLayerMaps; ++m)
    places.push_back({m == 0 ? 0 : places.back().end(), inputs[m % kLayerMaps], outputs[m % kLayerMaps]});
  return places;
}

void merge_adapter(const Arithmetic& arithmetic, const AdapterPlace& place, std::span<const float> adapters,
                   std::span<float> weights) {
  constexpr std::size_t kBand = 24;
  const Matrix<float> up = transposed(place.up(adapters));
  Matrix<float> change(kBand, aligned(place.inputs));
  for (std::size_t top = 0; top < place.outputs; top += kBand) {
    const std::size_t rows = std::min(kBand, place.outputs - top);
    multiply(arithmetic, up.view().row_range(top, rows), place.down(adapters), {change.view()});
    for (std::size_t j = 0; j < rows; ++j) {
      const std::span<float> row = weights.subspan((top + j) * place.inputs, place.inputs);
      std::ranges::transform(row, change.row(j), row.begin(), std::plus());
    }
  }
}

}  // namespace svmtool
