#pragma once

#include <cstdint>
#include <mutex>
#include <opencv2/core/types.hpp>

#include "image/options.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

/// The longest side of an image that is read.
constexpr std::uint64_t kMaxImageSide = 1'000'000;

/// Only one thread at a time holds an image of more pixels than this, so memory does not grow with the thread count.
constexpr std::uint64_t kHugeImagePixels = 32'000'000;

/// Checks the size that a file's header declares against the limits and the memory budget, before it is allocated. One
/// gate serves one image, and must outlive the full-sized pixels.
class SizeGate {
 public:
  explicit SizeGate(const DecodeOptions& options, std::size_t file_bytes = 0)
      : options_(options), file_bytes_(file_bytes) {}
  ~SizeGate();
  SizeGate(const SizeGate&) = delete;
  SizeGate& operator=(const SizeGate&) = delete;

  [[nodiscard]] const DecodeOptions& options() const { return options_; }

  /// Throws an Error if the declared size is empty or over a limit.
  [[nodiscard]] cv::Size check(std::uint64_t width, std::uint64_t height) const;

  /// Reserves memory for an image of `size`. `bytes_per_pixel` includes all its copies. Throws if the budget is too
  /// small, and waits while other threads use the budget or hold another huge image.
  void hold(cv::Size size, double bytes_per_pixel);

  /// `check`, then `hold`. The default suits colour with alpha, and a copy without.
  cv::Size admit(std::uint64_t width, std::uint64_t height, double bytes_per_pixel = 8);

  /// The size at which an image of `size` leaves the decoder: the same shape, within `max_side`.
  [[nodiscard]] cv::Size reduced(cv::Size size) const;

 private:
  const DecodeOptions& options_;
  std::size_t file_bytes_;
  std::size_t taken_ = 0;
  std::unique_lock<std::mutex> turn_;
};

}  // namespace svmtool
