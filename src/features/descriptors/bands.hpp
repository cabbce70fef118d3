#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

namespace svmtool {

/// How many values `describe_bands` gives. A `tile` of one pixel has nothing but its own.
constexpr std::size_t bands_size(int bands, int tile) { return static_cast<std::size_t>(bands) * (tile == 1 ? 1 : 3); }

/// The mean of each of `count` bands; then, if `out` has room, their deviations, and their means over the middle third.
/// They are in the file's own units, and pixels that are no-data take no part. `bands` are as `Image` has them.
void describe_bands(const cv::Mat& bands, int count, std::span<float> out);

}  // namespace svmtool
