#pragma once

#include <cstdint>
#include <mutex>
#include <opencv2/core/types.hpp>

#include "svmtool/image.hpp"

namespace svmtool {

/// The longest side of an image that is read.
constexpr std::uint64_t kMaxImageSide = 1'000'000;

/// Only one thread at a time holds an image of more pixels than this, so memory does not grow with the thread count.
constexpr std::uint64_t kHugeImagePixels = 32'000'000;

/// Stands between a file's header and the allocation that it asks for. One gate serves one image, and must outlive
/// the full-sized pixels.
class SizeGate {
 public:
  explicit SizeGate(const DecodeOptions& options) : max_side_(options.max_side), max_pixels_(options.max_pixels) {}

  /// Throws an Error if the declared size is empty or over a limit.
  [[nodiscard]] cv::Size check(std::uint64_t width, std::uint64_t height) const;

  /// Announces that an image of `size` is about to be held in memory. If it is huge, waits for its turn.
  void hold(cv::Size size);

  /// `check`, then `hold`.
  cv::Size admit(std::uint64_t width, std::uint64_t height);

  /// The size at which an image of `size` leaves the decoder: the same shape, within `max_side`.
  [[nodiscard]] cv::Size reduced(cv::Size size) const;

 private:
  int max_side_;
  std::uint64_t max_pixels_;
  std::unique_lock<std::mutex> turn_;
};

}  // namespace svmtool
