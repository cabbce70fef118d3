#pragma once

#include <opencv2/core/mat.hpp>

namespace svmtool {

/// A mask of the pixels at which nothing was measured. `values` has one channel, with `step` values for each pixel, of
/// which the first `count` are looked at.
cv::Mat find_no_data(const cv::Mat& values, int step, int count, double no_data);

/// Replaces the pixels that are `missing` by short runs of the others, taken evenly from the whole picture. Its range
/// and its statistics are then those of what was measured. Throws if nothing was. Both must be continuous.
void fill_no_data(cv::Mat& samples, const cv::Mat& missing);

}  // namespace svmtool
