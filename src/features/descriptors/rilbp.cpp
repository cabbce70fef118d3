// Histograms of rotation-invariant local binary patterns, square-rooted. Giving up direction leaves so few bins that
// there is room for several scales, contrasts and channels.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/histogram.hpp"
#include "features/steps/patterns.hpp"

namespace svmtool {
namespace {

/// A uniform pattern's bin is the length of its arc, 0 to 8. All others share the last.
constexpr std::size_t kInvariantBins = 10;
constexpr PatternBins kInvariantBinOf = [] {
  PatternBins bins{};
  for (std::size_t i = 0; i < kPatterns; ++i) {
    const auto pattern = static_cast<std::uint8_t>(i);
    bins[i] = static_cast<std::uint8_t>(is_uniform(pattern) ? std::popcount(pattern) : int{kInvariantBins - 1});
  }
  return bins;
}();

struct Probe {
  int level;
  int threshold;
};

/// Low thresholds are for the blurred levels only: at full size they would measure the sensor's noise.
constexpr std::array<Probe, 7> kLumaProbes{{{0, 12}, {1, 2}, {1, 5}, {1, 16}, {2, 2}, {2, 5}, {2, 16}}};
constexpr std::array<Probe, 2> kChromaProbes{{{0, 0}, {1, 1}}};

std::vector<double> describe_rilbp(DescribedImage& image) {
  std::vector<double> block;
  const auto append = [&](Channel channel, Probe probe) {
    const Plane& plane = image.pyramid(channel, probe.level);
    const std::vector<double> shares = pattern_histogram(plane, probe.threshold, kInvariantBinOf, kInvariantBins);
    block.insert(block.end(), shares.begin(), shares.end());
  };
  for (const Probe probe : kLumaProbes) append(Channel::kLuma, probe);
  for (const Channel channel : kChromaChannels) {
    for (const Probe probe : kChromaProbes) append(channel, probe);
  }
  return square_roots(block);
}

}  // namespace

Descriptor rilbp_descriptor() {
  return {.name = "rilbp",
          .size = (kLumaProbes.size() + kChromaChannels.size() * kChromaProbes.size()) * kInvariantBins,
          .spread_floor = 0.25,
          .describe = describe_rilbp};
}

}  // namespace svmtool
