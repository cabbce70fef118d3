#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "base/views.hpp"

// The features `filters`: each channel's own value, and at each scale its smoothed value, its slope, its two principal
// curvatures and its grain, which is how far pixels around differ from their neighbours. None of them changes when the
// image is turned or mirrored.
namespace svmtool {

/// The deviations of the Gaussians, in pixels.
inline constexpr std::array kFilterScales{0.7, 1.6, 3.5, 7.0, 14.0};
/// Channels beyond this many are not filtered, and give only their own values.
constexpr std::size_t kMaxFilteredChannels = 8;

/// The number of features with the first `scales` scales. Each further scale appends its features.
constexpr std::size_t filter_count(std::size_t channels, std::size_t scales) {
  return channels + 5 * scales * std::min(channels, kMaxFilteredChannels);
}

/// How many pixels to each side the features of a pixel depend on.
int filter_reach(std::size_t scales);

/// The smoothed channels of one window of an image, from which features are made as they are needed. They do not
/// depend on where the window's edges lie.
class FilterWindow {
 public:
  /// `planes` and `missing` cover `around`, which is all of the image within `filter_reach` of `area`. Beyond the
  /// image's edges, the image is mirrored.
  FilterWindow(std::span<const cv::Mat_<float>> planes, const cv::Mat& missing, const cv::Rect& around,
               const cv::Rect& area, std::size_t scales);

  /// Not zero at the pixels of the area that are no-data. It may be empty.
  [[nodiscard]] const cv::Mat& missing() const { return missing_; }
  [[nodiscard]] std::size_t bytes() const;

  /// Fills a row of `out` for each feature, and a column for each pixel from `first` to the right, in the area's own
  /// coordinates.
  void describe(cv::Point first, MatrixView<float> out) const;

 private:
  cv::Mat missing_;
  std::vector<cv::Mat_<float>> own_;
  std::vector<cv::Mat_<float>> grains_;    ///< By scale and then channel.
  std::vector<cv::Mat_<float>> smoothed_;  ///< In the same order, with one more pixel on each side.
};

inline cv::Rect grown(const cv::Rect& area, int margin) {
  return {area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

}  // namespace svmtool
