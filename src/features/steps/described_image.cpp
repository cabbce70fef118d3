#include "features/steps/described_image.hpp"

#include <algorithm>
#include <cstdlib>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <utility>

namespace svmtool {
namespace {

/// Shrinks by at most half at a time, so that every pixel counts. INTER_LINEAR_EXACT is OpenCV's bit-exact resizing.
cv::Mat reduce(cv::Mat image, int max_side) {
  for (int side = std::max(image.cols, image.rows); side > max_side;) {
    const int target = std::max(max_side, (side + 1) / 2);
    const auto scaled = [&](std::int64_t length) {
      return std::max(1, static_cast<int>((length * target + side / 2) / side));
    };
    cv::Mat smaller;
    cv::resize(image, smaller, {scaled(image.cols), scaled(image.rows)}, 0, 0, cv::INTER_LINEAR_EXACT);
    image = smaller;
    side = target;
  }
  return image;
}

/// The plane of `formula(r, g, b)`.
template <class Formula>
Plane mix(const std::array<cv::Mat, 3>& bgr, Formula formula) {
  const int width = bgr[0].cols;
  return {bgr[0].size(), [&bgr, width, formula](int y, Plane::Value* __restrict out) {
            const std::uint8_t* b = bgr[0].ptr(y);
            const std::uint8_t* g = bgr[1].ptr(y);
            const std::uint8_t* r = bgr[2].ptr(y);
            for (int x = 0; x < width; ++x) out[x] = static_cast<Plane::Value>(formula(r[x], g[x], b[x]));
          }};
}

/// Whether 99 % of the pixels lie within 4 levels of neutral. Given blurred planes, this sees through sensor noise.
bool is_neutral(const Plane& orange, const Plane& green) {
  constexpr int kTolerance = 4 * Plane::kLevel;
  std::size_t coloured = 0;
  for (int y = 0; y < orange.height() && 100 * coloured <= orange.area(); ++y) {
    const Plane::Value* a = orange.row(y);
    const Plane::Value* b = green.row(y);
    for (int x = 0; x < orange.width(); ++x) coloured += std::max(std::abs(a[x]), std::abs(b[x])) > kTolerance ? 1 : 0;
  }
  return 100 * coloured <= orange.area();
}

}  // namespace

DescribedImage::DescribedImage(cv::Mat pixels) : pixels_(std::move(pixels)) {
  if (pixels_.empty() || pixels_.type() != CV_8UC3 || !pixels_.isContinuous()) {
    throw std::invalid_argument("descriptors need continuous 8-bit BGR pixels");
  }
}

const cv::Mat& DescribedImage::reduced() {
  if (reduced_.empty()) reduced_ = reduce(pixels_, kReducedSide);
  return reduced_;
}

bool DescribedImage::is_grey() {
  if (!is_grey_) split_channels();
  return *is_grey_;
}

const Plane& DescribedImage::smooth(Channel channel, int scale) {
  std::optional<Plane>& plane = planes(channel).smooth.at(scale);
  if (scale == 0) return plane.value();
  // The "a trous" scheme: spreading the taps doubles the blur at no further cost.
  if (!plane) plane = blurred(smooth(channel, scale - 1), 1 << (scale - 1));
  return *plane;
}

const Plane& DescribedImage::pyramid(Channel channel, int level) {
  if (level == 0) return smooth(channel, 0);
  std::optional<Plane>& plane = planes(channel).pyramid.at(level);
  if (!plane) plane = decimated(smooth(channel, level), 1 << level);
  return *plane;
}

const OrientationField& DescribedImage::orientations(int level) {
  std::optional<OrientationField>& field = orientations_.at(level);
  if (!field) field = orientation_field(pyramid(Channel::kLuma, level));
  return *field;
}

DescribedImage::ChannelPlanes& DescribedImage::planes(Channel channel) {
  if (!is_grey_) split_channels();
  return planes_.at(static_cast<std::size_t>(channel));
}

void DescribedImage::split_channels() {
  std::array<cv::Mat, 3> bgr;
  cv::split(reduced(), bgr.data());
  constexpr int kQuarter = Plane::kLevel / 4;
  auto& [luma, orange, green] = planes_;
  luma.smooth[0] = mix(bgr, [](int r, int g, int b) { return (r + 2 * g + b - 4 * 128) * kQuarter; });
  orange.smooth[0] = mix(bgr, [](int r, int /*g*/, int b) { return (2 * r - 2 * b) * kQuarter; });
  green.smooth[0] = mix(bgr, [](int r, int g, int b) { return (2 * g - r - b) * kQuarter; });
  orange.smooth[1] = blurred(*orange.smooth[0]);
  green.smooth[1] = blurred(*green.smooth[0]);

  is_grey_ = is_neutral(*orange.smooth[1], *green.smooth[1]);
  if (*is_grey_) {
    luma.smooth[0] = denoised(*luma.smooth[0]);
    const Plane zero = mix(bgr, [](int /*r*/, int /*g*/, int /*b*/) { return 0; });
    orange.smooth.fill(zero);
    green.smooth.fill(zero);
  }
}

}  // namespace svmtool
