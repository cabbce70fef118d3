#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "features/steps/described_image.hpp"
#include "features/steps/samples.hpp"

// Filter responses at one evenly spread sample of an image's pixels, and their covariance. A `scale` is that of
// `DescribedImage::smooth`, from 1; differences at that scale reach 2^(scale - 1) pixels to either side.
namespace svmtool {

/// Samples `measure(y)(x)` at every x of some evenly spread rows y. Whole rows keep the loops vectorised,
/// and a few thousand pixels estimate a covariance about as well as all of them.
template <class Measure>
Samples sample_rows(cv::Size size, const Measure& measure) {
  constexpr int kEnough = 4096;
  const int step = std::max(1, (size.area() + kEnough - 1) / kEnough);
  const int rows = (size.height + step - 1) / step;
  const int first = (size.height - 1 - (rows - 1) * step) / 2;
  Samples samples(static_cast<std::size_t>(rows) * size.width);
  for (int i = 0; i < rows; ++i) {
    const auto at = measure(first + i * step);
    std::int16_t* __restrict out = &samples[i * size.width];
    for (int x = 0; x < size.width; ++x) out[x] = static_cast<std::int16_t>(at(x));
  }
  return samples;
}

/// The plane's own values.
Samples values_of(const Plane& plane);

/// A plane of `channel`, scaled to vary about as much as the `signed_roots` of the responses below.
Samples colour_of(const Plane& plane, Channel channel);

/// `colour_of` the three channels at scale 1.
std::vector<Samples> colours(DescribedImage& image);

/// `fine` minus `coarse`.
Samples difference(const Plane& fine, const Plane& coarse);

/// What the blurring to `scale` removed from the scale before: positive on a bright spot of that size.
Samples band_pass(DescribedImage& image, Channel channel, int scale);

/// The difference between the neighbours in `direction`, such as (1, 0) for right minus left, and opposite to it.
Samples slope(DescribedImage& image, Channel channel, int scale, cv::Point direction);

/// The length of the gradient: large on an edge of any direction.
Samples edge_strength(DescribedImage& image, Channel channel, int scale);

/// The difference between the two principal curvatures: large on a line of any direction, and 0 on a round spot.
Samples line_strength(DescribedImage& image, Channel channel, int scale);

/// The number of values that `log_covariance` makes of so many variables.
constexpr std::size_t triangle_size(std::size_t variables) { return variables * (variables + 1) / 2; }

/// The upper triangle of log(I + C / r), row by row, where C is the covariance matrix of `variables` and r is a small
/// variance below which differences do not count. Entries off the diagonal are multiplied by sqrt(2).
///
/// The Euclidean distance between two results is the log-Euclidean distance between the matrices (Arsigny, Fillard,
/// Pennec and Ayache). It compares variances by their ratio, so faint textures differ as much as strong ones.
std::vector<double> log_covariance(std::span<const Samples> variables);

}  // namespace svmtool
