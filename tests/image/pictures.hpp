#pragma once

#include <cstdint>
#include <limits>
#include <opencv2/core.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "image/decode.hpp"
#include "support/errors.hpp"

namespace svmtool::test {

/// BGR with no symmetry, in steps of at most 256 colours: gentle enough for lossy formats, and few enough for GIF.
inline cv::Mat picture(int width = 70, int height = 66) {
  cv::Mat_<cv::Vec3b> pixels(height, width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int across = x * 16 / width;
      const int down = y * 16 / height;
      pixels(y, x) = cv::Vec3i(20 + 9 * across, 60 + 8 * down, 240 - 5 * across - 3 * down);
    }
  }
  return pixels;
}

inline cv::Mat merged(const std::vector<cv::Mat>& channels) {
  cv::Mat pixels;
  cv::merge(channels, pixels);
  return pixels;
}

inline cv::Mat scaled(const cv::Mat& pixels, int depth, double gain) {
  cv::Mat samples;
  pixels.convertTo(samples, depth, gain);
  return samples;
}

/// A one-row image.
template <class T>
cv::Mat row_of(const std::vector<T>& values) {
  return cv::Mat(values, true).reshape(0, 1);
}

inline cv::Mat decoded(std::string_view file, const DecodeOptions& options = {}) {
  return decode_image(file, options).pixels;
}

inline std::string refusal(std::string_view file, const DecodeOptions& options = {}) {
  return error_from([&] { decode_image(file, options); });
}

using Levels = std::vector<int>;

/// Blue, green and red of each pixel in turn.
inline Levels levels(const cv::Mat& bgr) { return {bgr.datastart, bgr.dataend}; }

/// One level for each pixel of a grey picture.
inline Levels greys(const cv::Mat& bgr) {
  cv::Mat blue;
  cv::extractChannel(bgr, blue, 0);
  return levels(blue);
}

/// The mean absolute difference in levels; infinite for images of different shapes.
inline double difference(const cv::Mat& a, const cv::Mat& b) {
  if (a.size() != b.size() || a.type() != b.type()) return std::numeric_limits<double>::infinity();
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

}  // namespace svmtool::test
