#include "features/steps/patterns.hpp"

#include "features/steps/histogram.hpp"

namespace svmtool {
namespace {

void find_patterns(const Plane& plane, int y, int threshold, Histogram::Bin* __restrict patterns) {
  const Plane::Value* above = plane.row(y - 1);
  const Plane::Value* middle = plane.row(y);
  const Plane::Value* below = plane.row(y + 1);
  for (int x = 0, width = plane.width(); x < width; ++x) {
    const auto limit = static_cast<Plane::Value>(middle[x] + threshold * Plane::kLevel);
    const auto bit = [limit](Plane::Value neighbour, int place) { return neighbour > limit ? 1 << place : 0; };
    patterns[x] = static_cast<Histogram::Bin>(bit(middle[x + 1], 0) | bit(below[x + 1], 1) | bit(below[x], 2) |
                                              bit(below[x - 1], 3) | bit(middle[x - 1], 4) | bit(above[x - 1], 5) |
                                              bit(above[x], 6) | bit(above[x + 1], 7));
  }
}

}  // namespace

std::vector<double> pattern_histogram(const Plane& plane, int threshold, const PatternBins& bins, std::size_t size) {
  std::vector<Histogram::Bin> patterns(plane.area());
  for (int y = 0; y < plane.height(); ++y) find_patterns(plane, y, threshold, &patterns[y * plane.width()]);
  Histogram histogram(kPatterns);
  histogram.add(patterns);

  // Merging afterwards costs one look-up for each pattern, instead of one for each pixel.
  const std::vector<double> shares = histogram.shares();
  std::vector<double> merged(size);
  for (std::size_t pattern = 0; pattern < kPatterns; ++pattern) merged[bins[pattern]] += shares[pattern];
  return merged;
}

}  // namespace svmtool
