#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

namespace svmtool {

/// Fills `features` with the unweighted blocks of `descriptors`, one after the other. `pixels` is continuous 8-bit
/// BGR. Safe to call from several threads.
void extract_features(const cv::Mat& pixels, std::span<const std::string> descriptors, int bins,
                      std::span<float> features);

}  // namespace svmtool
