// At each level of the pyramid, a joint histogram of how strong the luma's edges are and how far they run parallel,
// square-rooted. It tells flat regions, tangles and clean lines apart, whichever way they face.

#include <algorithm>

#include "svmtool/features/descriptor.hpp"
#include "svmtool/features/histogram.hpp"
#include "svmtool/features/picture.hpp"

namespace svmtool {
namespace {

constexpr int kAgreementBins = 5;

/// The slopes at which a new bin starts: 2, 4, 8 and 16 levels per pixel. Sensor noise stays in the first.
constexpr std::array<int, 4> kStrengthSteps{2, 4, 8, 16};
constexpr int kStrengthBins = kStrengthSteps.size() + 1;

std::vector<double> joint_histogram(const OrientationField& field) {
  const std::vector<float> parallel = agreements(field.doubled, field.strength);
  const int width = field.strength.width();
  std::vector<Histogram::Bin> bins(parallel.size());
  for (int y = 0; y < field.strength.height(); ++y) {
    const Plane::Value* strength = field.strength.row(y);
    for (int x = 0; x < width; ++x) {
      int bin = std::min(static_cast<int>(parallel[y * width + x] * kAgreementBins), kAgreementBins - 1);
      for (const int step : kStrengthSteps) bin += strength[x] >= step * OrientationField::kUnit ? kAgreementBins : 0;
      bins[y * width + x] = static_cast<Histogram::Bin>(bin);
    }
  }
  Histogram histogram(kStrengthBins * kAgreementBins);
  histogram.add(bins);
  return histogram.shares();
}

std::vector<double> describe(Picture& picture) {
  std::vector<double> block;
  for (int level = 0; level < Picture::kLevels; ++level) {
    append_roots(joint_histogram(picture.orientations(level)), block);
  }
  return block;
}

}  // namespace

Descriptor structure_descriptor() {
  return {.name = "structure",
          .size = Picture::kLevels * kStrengthBins * kAgreementBins,
          .spread_floor = 0.25,
          .describe = describe};
}

}  // namespace svmtool
