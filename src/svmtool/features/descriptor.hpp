#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string_view>

namespace svmtool {

/// One way to turn an image into a block of numbers.
struct Descriptor {
  std::string_view name;
  std::size_t (*size)(int bins);
  double spread_floor;  ///< See `Block`.
  void (*describe)(const cv::Mat& pixels, int bins, std::span<float> block);
};

std::span<const Descriptor> all_descriptors();

/// Throws an Error if there is none of that name.
const Descriptor& find_descriptor(std::string_view name);

Descriptor rgb_descriptor();

}  // namespace svmtool
