// A joint histogram of how strong the luma's edges are and how far they run parallel, square-rooted. It tells flat
// regions, tangles and clean lines apart, whichever way they face.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/histogram.hpp"

namespace svmtool {
namespace {

constexpr int kAgreementBins = 5;

/// The slopes at which a new bin starts, in levels per pixel.
constexpr std::array kStrengthSteps{1, 2, 4, 8, 16};
constexpr int kStrengthBins = kStrengthSteps.size() + 1;

std::vector<double> describe_structure(DescribedImage& image) {
  const OrientationField& field = image.orientations(0);
  const Plane parallel = agreement(field.doubled, field.strength);
  Histogram histogram(kStrengthBins * kAgreementBins);
  std::vector<Histogram::Bin> bins(parallel.width());
  for (int y = 0; y < parallel.height(); ++y) {
    const Plane::Value* strengths = field.strength.row(y);
    const Plane::Value* agreements = parallel.row(y);
    for (std::size_t x = 0; x < bins.size(); ++x) {
      int bin = agreements[x] * kAgreementBins / kFullAgreement;
      for (const int step : kStrengthSteps) bin += strengths[x] >= step * OrientationField::kUnit ? kAgreementBins : 0;
      bins[x] = static_cast<Histogram::Bin>(bin);
    }
    histogram.add(bins);
  }
  return square_roots(histogram.shares());
}

}  // namespace

Descriptor structure_descriptor() {
  return {.name = "structure",
          .size = kStrengthBins * kAgreementBins,
          .spread_floor = 0.15,
          .describe = describe_structure};
}

}  // namespace svmtool
