// The covariance of colour and of the luma's directed edges with position: blue above, upright edges at the sides,
// detail in the middle. Unlike a grid of histograms, it changes smoothly as things move, and costs little where
// position means nothing. Left and right count alike.

#include <cstdlib>

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

/// Three variables of colour, three of position, and two directions at each scale.
constexpr std::size_t kLayoutValues = 3 + 3 + 2 * DescribedImage::kMaxScale;

/// The centre of pixel `i` of `length`, on an axis that runs from -`half_range` to `half_range`.
int coordinate(int i, int length, int half_range) { return (2 * i + 1 - length) * half_range / length; }

/// The height in the frame, and the distances from its two middle lines. The ranges match those of the colours.
void append_positions(cv::Size size, std::vector<Samples>& variables) {
  std::vector<int> sideways(size.width);
  for (int x = 0; x < size.width; ++x) sideways[x] = std::abs(coordinate(x, size.width, 96));
  const auto constant = [](int value) { return [value](int /*x*/) { return value; }; };
  variables.push_back(sample_rows(size, [&](int y) { return constant(coordinate(y, size.height, 64)); }));
  variables.push_back(sample_rows(size, [&](int y) { return constant(std::abs(coordinate(y, size.height, 96))); }));
  variables.push_back(sample_rows(size, [&](int /*y*/) { return [&](int x) { return sideways[x]; }; }));
}

std::vector<double> describe_layout(DescribedImage& image) {
  std::vector<Samples> variables = colours(image);
  append_positions(image.reduced().size(), variables);
  for (int scale = 1; scale <= DescribedImage::kMaxScale; ++scale) {
    for (const cv::Point& direction : {cv::Point(1, 0), cv::Point(0, 1)}) {
      variables.push_back(signed_roots(absolute(slope(image, Channel::kLuma, scale, direction))));
    }
  }
  return log_covariance(variables);
}

}  // namespace

Descriptor layout_descriptor() {
  return {.name = "layout", .size = triangle_size(kLayoutValues), .spread_floor = 1.0, .describe = describe_layout};
}

}  // namespace svmtool
