#include "image/size_gate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "svmtool/error.hpp"

namespace svmtool {

cv::Size SizeGate::check(std::uint64_t width, std::uint64_t height) const {
  if (width == 0 || height == 0) throw Error(fmt::format("the image has no pixels: it is {} x {}", width, height));
  // No format has more than 32 bits for a side, so the product fits.
  if (width * height > max_pixels_) {
    throw Error(fmt::format("too many pixels: {} x {} is {}, and `max_pixels` is {}", width, height, width * height,
                            max_pixels_),
                "reduce the image", {Diagnosis::TooManyPixels});
  }
  if (std::max(width, height) > kMaxImageSide) {
    throw Error(fmt::format("too long: {} x {} pixels, and the limit for a side is {}", width, height, kMaxImageSide),
                "reduce the image, or cut it into pieces");
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void SizeGate::hold(cv::Size size) {
  static std::mutex huge_image;
  const auto pixels = static_cast<std::uint64_t>(size.width) * size.height;
  if (pixels > kHugeImagePixels && !turn_) turn_ = std::unique_lock(huge_image);
}

cv::Size SizeGate::admit(std::uint64_t width, std::uint64_t height) {
  const cv::Size size = check(width, height);
  hold(size);
  return size;
}

cv::Size SizeGate::reduced(cv::Size size) const {
  const std::int64_t longest = std::max(size.width, size.height);
  if (longest <= max_side_) return size;
  const auto scaled = [&](std::int64_t side) {
    return std::max(1, static_cast<int>((side * max_side_ + longest / 2) / longest));
  };
  return {scaled(size.width), scaled(size.height)};
}

}  // namespace svmtool
