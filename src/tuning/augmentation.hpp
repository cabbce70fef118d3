#pragma once

#include <opencv2/core/mat.hpp>

#include "base/random.hpp"
#include "svmtool/training.hpp"

namespace svmtool {

/// How the views of one image differ.
struct Augmentation {
  int side = 0;
  Flips flips = Flips::None;
  /// At 1, a view shows from 70 % of each side to a little more than all, is stretched by up to 10 %, turned by up to
  /// 10 degrees and shifted by up to 7 %, and has up to 20 % more or less brightness and contrast. At 0, a view
  /// is not distorted.
  double distortion = 1;
};

/// A random view of `pixels`, as a square of 8-bit BGR.
cv::Mat augmented(const cv::Mat& pixels, const Augmentation& augmentation, Random& random);

}  // namespace svmtool
