#pragma once

#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <span>

#include "data/sample.hpp"

namespace svmtool {

/// The training images, for the many times that tuning looks at each. They are read anew each time, beyond
/// `kMostKeptBytes` of large ones, so memory does not grow with their number. Safe to use from several threads.
class TuningImages {
 public:
  /// Keeps a view: the `samples` must outlive it. `side` is that of the network.
  TuningImages(std::span<const Sample> samples, const DecodeOptions& decoding, int side);

  /// 8-bit BGR, and little larger than the side. Throws if the image is gone, or is no longer the one that was
  /// measured.
  cv::Mat get(std::size_t row);

 private:
  std::span<const Sample> samples_;
  SampleReader reader_;
  int most_side_;
  std::mutex mutex_;
  std::map<std::size_t, cv::Mat> kept_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace svmtool
