#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace svmtool::test {

/// A descriptor of an image that needs no reducing, computed slowly in double precision with OpenCV's general
/// routines. It shares no code with the real one, and has none of its rounding. `grey` says what the image is.
std::vector<double> plain_descriptor(const std::string& name, const cv::Mat& image, bool grey);

}  // namespace svmtool::test
