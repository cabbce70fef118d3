// Over what distance the luma's edges keep their direction: a road keeps it across the image, a field of crops over
// one plot, foliage not at all. Agreement at right angles is measured too, as in buildings and woven cloth.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"

namespace svmtool {
namespace {

/// The neighbourhoods have sigma = 3, 7 and 13 pixels.
constexpr int kReaches = 3;

/// Appends the mean, twice the standard deviation and half the maximum, which vary about equally between images.
void append_summary(const Plane& agreements, std::vector<double>& block) {
  std::int64_t sum = 0;
  std::int64_t sum_of_squares = 0;
  int largest = 0;
  for (int y = 0; y < agreements.height(); ++y) {
    for (const int value : std::span(agreements.row(y), agreements.width())) {
      sum += value;
      sum_of_squares += value * value;
      largest = std::max(largest, value);
    }
  }
  const auto n = static_cast<std::int64_t>(agreements.area());
  const auto divisor = static_cast<double>(n * kFullAgreement);
  block.push_back(static_cast<double>(sum) / divisor);
  block.push_back(2 * std::sqrt(static_cast<double>(n * sum_of_squares - sum * sum)) / divisor);
  block.push_back(0.5 * largest / kFullAgreement);
}

double mean_of(const Plane& plane) {
  int sum = 0;
  for (int y = 0; y < plane.height(); ++y) sum = std::accumulate(plane.row(y), plane.row(y) + plane.width(), sum);
  return sum / static_cast<double>(plane.area());
}

/// What `agreement` measures, with the whole image as the neighbourhood.
double overall_agreement(const std::array<Plane, 2>& harmonic, const Plane& strength) {
  const double real = mean_of(harmonic[0]);
  const double imaginary = mean_of(harmonic[1]);
  return std::sqrt(real * real + imaginary * imaginary) / (mean_of(strength) + OrientationField::kUnit / 2.0);
}

std::vector<double> describe_coherence(DescribedImage& image) {
  std::vector<double> block;
  for (int level = 0; level < DescribedImage::kLevels; ++level) {
    const OrientationField& field = image.orientations(level);
    block.push_back(2 * overall_agreement(field.doubled, field.strength));
    block.push_back(2 * overall_agreement(field.quadrupled, field.strength));
  }
  OrientationField field = image.orientations(0);
  for (int reach = 0; reach < kReaches; ++reach) {
    field = coarser(field);
    append_summary(agreement(field.doubled, field.strength), block);
    append_summary(agreement(field.quadrupled, field.strength), block);
  }
  return block;
}

}  // namespace

Descriptor coherence_descriptor() {
  return {.name = "coherence",
          .size = 2 * (DescribedImage::kLevels + 3 * kReaches),
          .spread_floor = 0.25,
          .describe = describe_coherence};
}

}  // namespace svmtool
