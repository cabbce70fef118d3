// Over what distance the luma's edges keep their direction: a road keeps it across the image, a field of crops over
// one plot, foliage not at all. Agreement at right angles is measured too, as in buildings and woven cloth.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "svmtool/features/descriptor.hpp"
#include "svmtool/features/picture.hpp"

namespace svmtool {
namespace {

constexpr int kReaches = 3;

/// Appends the mean, twice the standard deviation and half the maximum, which vary about equally between images.
void append_summary(const std::vector<float>& values, std::vector<double>& block) {
  double sum = 0;
  double sum_of_squares = 0;
  for (const double value : values) {
    sum += value;
    sum_of_squares += value * value;
  }
  const auto count = static_cast<double>(values.size());
  const double mean = sum / count;
  const double deviation = std::sqrt(std::max(0.0, sum_of_squares / count - mean * mean));
  block.insert(block.end(), {mean, 2 * deviation, *std::ranges::max_element(values) / 2.0});
}

double mean_of(const Plane& plane) {
  int sum = 0;
  for (int y = 0; y < plane.height(); ++y) sum = std::accumulate(plane.row(y), plane.row(y) + plane.width(), sum);
  return sum / static_cast<double>(plane.area());
}

/// What `agreements` measures, with the whole image as the neighbourhood.
double overall_agreement(const std::array<Plane, 2>& harmonic, const Plane& strength) {
  const double real = mean_of(harmonic[0]);
  const double imaginary = mean_of(harmonic[1]);
  return std::sqrt(real * real + imaginary * imaginary) / (mean_of(strength) + OrientationField::kUnit / 2.0);
}

std::vector<double> describe(Picture& picture) {
  std::vector<double> block;
  for (int level = 0; level < Picture::kLevels; ++level) {
    OrientationField field = picture.orientations(level);
    block.push_back(overall_agreement(field.doubled, field.strength));
    block.push_back(overall_agreement(field.quadrupled, field.strength));
    for (int reach = 0; reach < kReaches; ++reach) {
      field = coarser(field);
      append_summary(agreements(field.doubled, field.strength), block);
      append_summary(agreements(field.quadrupled, field.strength), block);
    }
  }
  return block;
}

}  // namespace

Descriptor coherence_descriptor() {
  return {.name = "coherence",
          .size = Picture::kLevels * 2 * (3 * kReaches + 1),
          .spread_floor = 0.15,
          .describe = describe};
}

}  // namespace svmtool
