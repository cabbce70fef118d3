#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace svmtool {

/// The share of `pixels` (continuous, three 8-bit channels) in each cell of a grid with `levels[c]` equal steps
/// along channel c. A value v is at step v * levels[c] / 256, and the first channel's step varies fastest.
std::vector<double> colour_histogram(const cv::Mat& pixels, const std::array<int, 3>& levels);

}  // namespace svmtool
