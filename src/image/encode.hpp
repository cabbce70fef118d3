#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace svmtool {

/// The bytes of a JPEG file of 8-bit BGR or grey pixels, at a `quality` from 1 to 100.
std::string encode_jpeg(const cv::Mat& bgr, int quality);

}  // namespace svmtool
