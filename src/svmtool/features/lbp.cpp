// Histograms of the luma's local binary patterns, square-rooted. They keep direction: an upright edge is not a lying
// one.

#include "svmtool/features/descriptor.hpp"
#include "svmtool/features/histogram.hpp"
#include "svmtool/features/patterns.hpp"
#include "svmtool/features/picture.hpp"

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

/// For each level of the pyramid. They lie above the differences that sensor noise makes there.
constexpr std::array kThresholds{9, 5};

std::vector<double> describe(Picture& picture) {
  std::vector<double> block;
  int level = 0;
  for (const int threshold : kThresholds) {
    append_roots(pattern_histogram(picture.pyramid(Channel::kLuma, level++), threshold, kBinOf, kBins), block);
  }
  return block;
}

}  // namespace

Descriptor lbp_descriptor() {
  return {.name = "lbp", .size = kThresholds.size() * kBins, .spread_floor = 0.15, .describe = describe};
}

}  // namespace svmtool
