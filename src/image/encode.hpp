#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace svmtool {

/// The bytes of a JPEG file of 8-bit BGR or grey pixels, at a `quality` from 1 to 100.
std::string encode_jpeg(const cv::Mat& bgr, int quality);

/// The bytes of a PNG file, made for speed rather than size. The pixels are 8-bit BGR, or grey in 8 or 16 bits. With a
/// `palette` of up to 256 RGBA colours, 8-bit pixels are indices into it.
std::string encode_png(const cv::Mat& pixels, std::span<const cv::Vec4b> palette = {});

/// The RGBA colours of a PNG file's palette. Empty if it has none.
std::vector<cv::Vec4b> png_palette(std::string_view bytes);

}  // namespace svmtool
