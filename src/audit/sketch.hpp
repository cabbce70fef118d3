// Recognises a picture after it was resized or saved again.
//
// Feature vectors are of no use for this: they are built to make different pictures of one thing alike. Grey levels
// are little better, since any two landscapes are bright above and dark below. What belongs to one picture alone is
// where its edges lie, so we correlate the gradients of small grey thumbnails.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace svmtool {

/// A grey thumbnail, which can be compared at 8, 16 or 32 cells a side.
class Sketch {
 public:
  static constexpr int kCoarsestSide = 8;
  static constexpr int kFinestSide = 32;
  /// An image gains nothing from being decoded larger than this.
  static constexpr int kUsefulImageSide = 256;
  /// Two sketches whose gradients correlate at least this well show the same picture.
  static constexpr float kSameCorrelation = 0.9F;

  /// `pixels` are 8-bit BGR.
  explicit Sketch(const cv::Mat& pixels);

  static constexpr std::size_t gradient_count(std::size_t side) { return 2 * side * (side - 1); }

  /// The differences between neighbouring cells, across and then down, centred and scaled so that the dot product of
  /// two such vectors is their correlation. All 0 for a flat picture, which therefore matches nothing.
  [[nodiscard]] std::vector<float> gradients(int side) const;

  /// Compares the two at the finest side that both can bear.
  [[nodiscard]] bool matches(const Sketch& other) const;

 private:
  cv::Mat grey_;
  int reliable_side_ = kFinestSide;
};

}  // namespace svmtool
