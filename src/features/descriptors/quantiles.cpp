// Quantiles of each channel. Where a histogram has coarse bins, these follow the slightest shift of brightness or
// colour, which is most of what tells dim or grey images apart.

#include <cmath>

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

constexpr std::array kPercents{2, 10, 30, 50, 70, 90, 98};

/// For each p of kPercents, the value at position p n / 100 of the n sorted `samples`, found by counting.
std::vector<int> quantiles_of(const Samples& samples) {
  std::vector<std::uint16_t> counts(Plane::kMax - Plane::kMin + 1);
  for (const int sample : samples) ++counts[sample - Plane::kMin];
  std::vector<int> quantiles;
  std::size_t passed = 0;
  int next = 0;
  for (const int percent : kPercents) {
    while (passed <= percent * samples.size() / 100) passed += counts[next++];
    quantiles.push_back(next - 1 + Plane::kMin);
  }
  return quantiles;
}

std::vector<double> describe_quantiles(DescribedImage& image) {
  std::vector<double> block;
  for (const Channel channel : kChannels) {
    const int origin = channel == Channel::kLuma ? -128 * Plane::kLevel : 0;
    for (const int quantile : quantiles_of(values_of(image.smooth(channel, 1)))) {
      // The root spreads out the dark and the faintly coloured, where a few levels matter most.
      const double levels = static_cast<double>(quantile - origin) / Plane::kLevel;
      block.push_back(std::copysign(std::sqrt(std::abs(levels)), levels));
    }
  }
  return block;
}

}  // namespace

Descriptor quantiles_descriptor() {
  return {.name = "quantiles",
          .size = kChannels.size() * kPercents.size(),
          .spread_floor = 3.5,
          .describe = describe_quantiles};
}

}  // namespace svmtool
