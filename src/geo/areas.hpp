#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "geo/georeference.hpp"

namespace svmtool {

/// The square metres of each pixel of an image. That is its nominal area, unless the projection is more than 1 % off
/// there, as degrees and Web Mercator are. Up to 65 x 65 pixels are measured, and the others are interpolated.
class PixelAreas {
 public:
  PixelAreas() = default;
  PixelAreas(const Georeference& place, cv::Size size);
  /// For an image whose pixels all have one area.
  explicit PixelAreas(double square_metres) : measured_(1, 1, square_metres), spacing_(1, 1) {}

  /// Whether the areas are known, which takes a projection or a stated pixel size.
  [[nodiscard]] bool are_known() const { return !measured_.empty(); }
  /// The areas of `count` pixels, from `first` to the right. They are 0 unless they `are_known`.
  [[nodiscard]] std::vector<double> along(cv::Point first, int count) const;

 private:
  cv::Mat_<double> measured_;
  cv::Point2d spacing_;  ///< The pixels from one measured pixel to the next.
};

}  // namespace svmtool
