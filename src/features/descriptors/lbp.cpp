// A histogram of the luma's local binary patterns, square-rooted. It keeps direction: an upright edge is not a lying
// one.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/histogram.hpp"
#include "features/steps/patterns.hpp"

namespace svmtool {
namespace {

/// Each of the 58 uniform patterns has a bin, in ascending order. All others share the last.
constexpr std::size_t kBins = 59;
constexpr PatternBins kBinOf = [] {
  PatternBins bins{};
  std::uint8_t next = 0;
  for (std::size_t pattern = 0; pattern < kPatterns; ++pattern) {
    bins[pattern] = is_uniform(static_cast<std::uint8_t>(pattern)) ? next++ : std::uint8_t{kBins - 1};
  }
  return bins;
}();

/// The threshold, in 8-bit levels, lies above the differences that sensor noise makes.
constexpr int kThreshold = 9;

std::vector<double> describe_lbp(DescribedImage& image) {
  return square_roots(pattern_histogram(image.pyramid(Channel::kLuma, 0), kThreshold, kBinOf, kBins));
}

}  // namespace

Descriptor lbp_descriptor() { return {.name = "lbp", .size = kBins, .spread_floor = 0.08, .describe = describe_lbp}; }

}  // namespace svmtool
