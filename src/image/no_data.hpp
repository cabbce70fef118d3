#pragma once

#include <opencv2/core/mat.hpp>

namespace svmtool {

/// Replaces the pixels whose first `colours` channels hold `no_data` by short runs of the others, taken evenly from the
/// whole picture. Its range and its statistics are then those of what was measured. Throws if nothing was.
void fill_no_data(cv::Mat& samples, int colours, double no_data);

}  // namespace svmtool
