#pragma once

#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <span>

#include "data/sample.hpp"

namespace svmtool {

/// Reads the training images each time that tuning needs one, so memory does not grow with their number. Only large
/// images are kept, up to `kMaxKeptBytes`. Safe to use from several threads.
class TuningImages {
 public:
  /// Keeps a view: the `samples` must outlive it. `side` is the side of the network's input.
  TuningImages(std::span<const Sample> samples, const DecodeOptions& decoding, int side);

  /// Returns 8-bit BGR, at most `kept_side` a side. Throws if the image is gone, or has changed since it was measured.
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
