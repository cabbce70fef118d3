#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace svmtool {

/// The bytes of a JPEG file of 8-bit BGR or grey pixels, at a `quality` from 1 to 100.
std::string encode_jpeg(const cv::Mat& bgr, int quality);

/// The bytes of a PNG file of 8-bit BGR pixels, made for speed rather than size.
std::string encode_png(const cv::Mat& bgr);

}  // namespace svmtool
