// A joint histogram of hue, saturation and value, square-rooted. Hue gets most of the bins, as it changes least with
// the lighting.

#include <opencv2/imgproc.hpp>

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/histogram.hpp"

namespace svmtool {
namespace {

constexpr int kHues = 12;
constexpr int kSaturations = 3;
constexpr int kValues = 3;

/// A grey image has neither hue nor saturation. Measuring them would give only noise, and loud noise near black.
cv::Mat grey_as_hsv(const Plane& luma) {
  cv::Mat hsv = cv::Mat::zeros(luma.size(), CV_8UC3);
  for (int y = 0; y < luma.height(); ++y) {
    const Plane::Value* in = luma.row(y);
    auto* out = hsv.ptr<cv::Vec3b>(y);
    for (int x = 0, width = luma.width(); x < width; ++x) {
      out[x][2] = static_cast<std::uint8_t>((in[x] + 128 * Plane::kLevel) / Plane::kLevel);
    }
  }
  return hsv;
}

cv::Mat hsv_of(DescribedImage& image) {
  if (image.is_grey()) return grey_as_hsv(image.smooth(Channel::kLuma, 0));
  cv::Mat hsv;
  cv::cvtColor(image.reduced(), hsv, cv::COLOR_BGR2HSV_FULL);
  return hsv;
}

std::vector<double> describe_hsv(DescribedImage& image) {
  return square_roots(colour_histogram(hsv_of(image), {kHues, kSaturations, kValues}));
}

}  // namespace

void split_hsv(DescribedImage& image, std::span<const float> block, cv::Size grid, MatrixView<float> patches) {
  const cv::Mat hsv = hsv_of(image);
  const auto part = [](int cell, int cells, int length) {
    const int first = cell * length / cells;
    return cv::Range(first, std::max(first + 1, (cell + 1) * length / cells));
  };
  for (int p = 0; p < grid.area(); ++p) {
    const cv::Mat patch = hsv(part(p / grid.width, grid.height, hsv.rows), part(p % grid.width, grid.width, hsv.cols));
    const std::vector<double> shares = colour_histogram(patch.clone(), {kHues, kSaturations, kValues});
    // The slope of a square root is half its inverse.
    for (std::size_t bin = 0; bin < shares.size(); ++bin)
      patches(p, bin) = block[bin] > 0 ? static_cast<float>(shares[bin]) / (2 * block[bin]) : 0;
  }
}

Descriptor hsv_descriptor() {
  return {.name = "hsv", .size = kHues * kSaturations * kValues, .spread_floor = 0.25, .describe = describe_hsv};
}

}  // namespace svmtool
