#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>

// Conversions between the ways in which files store 8-bit colour.
namespace svmtool {

/// `value` out of `largest` as a level out of 255, rounded.
constexpr std::uint8_t as_level(std::uint64_t value, std::uint64_t largest) {
  return static_cast<std::uint8_t>((value * 255 + largest / 2) / largest);
}

/// A colour for every 8-bit index, so that no index can be out of bounds.
template <class Colour>
using Palette = std::array<Colour, 256>;

template <class Colour>
cv::Mat look_up(const cv::Mat& indices, const Palette<Colour>& palette) {
  cv::Mat_<Colour> colours(indices.size());
  for (int y = 0; y < indices.rows; ++y) {
    const std::uint8_t* row = indices.ptr(y);
    std::transform(row, row + indices.cols, colours[y], [&](std::uint8_t index) { return palette[index]; });
  }
  return colours;
}

/// BGR from CMYK in which 255 means no ink. Colour profiles are not applied.
cv::Mat bgr_from_inverted_cmyk(const cv::Mat& cmyk);

/// A BGRA `frame` of an animation, at `corner` of a transparent canvas that is large enough for it.
cv::Mat on_canvas(const cv::Mat& frame, cv::Point corner, cv::Size canvas);

/// Drops the last channel of `pixels`, which is alpha, by laying them over white.
cv::Mat over_white(const cv::Mat& pixels, bool premultiplied);

/// cv::cvtColor to or from CIELAB. OpenCV builds its tables for that on first use, without a lock, so this makes sure
/// that one thread does so alone.
cv::Mat convert_lab(const cv::Mat& colours, int conversion);

}  // namespace svmtool
