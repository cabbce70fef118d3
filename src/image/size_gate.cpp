#include "image/size_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>

#include "base/memory.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// Every budget is taken to have this much room, so that images of ordinary size are never refused.
constexpr std::size_t kMinRoom = 8 * kMebibyte;

/// The bytes of all the images that are being decoded.
struct Occupancy {
  std::mutex mutex;
  std::condition_variable freed;
  std::size_t bytes = 0;
} occupancy;

}  // namespace

SizeGate::~SizeGate() {
  const std::scoped_lock lock(occupancy.mutex);
  occupancy.bytes -= taken_;
  occupancy.freed.notify_all();
}

cv::Size SizeGate::check(std::uint64_t width, std::uint64_t height) const {
  if (width == 0 || height == 0) throw Error(fmt::format("the image has no pixels: it is {} x {}", width, height));
  // No format has more than 32 bits for a side, so the product fits.
  if (width * height > options_.max_pixels) {
    throw Error(fmt::format("too many pixels: {} x {} is {}, and `max_pixels` is {}", width, height, width * height,
                            options_.max_pixels),
                "reduce the image", {Diagnosis::TooManyPixels});
  }
  if (std::max(width, height) > kMaxImageSide) {
    throw Error(fmt::format("too long: {} x {} pixels, and the limit for a side is {}", width, height, kMaxImageSide),
                "reduce the image, or cut it into pieces");
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void SizeGate::hold(cv::Size size, double bytes_per_pixel) {
  static std::mutex huge_image;
  const auto pixels = static_cast<std::uint64_t>(size.width) * size.height;
  const std::size_t bytes = file_bytes_ + static_cast<std::size_t>(bytes_per_pixel * static_cast<double>(pixels));
  if (bytes > kMinRoom) require_memory("decoding the image", options_.memory_held + bytes, options_.memory);
  if (pixels > kHugeImagePixels && !turn_) turn_ = std::unique_lock(huge_image);

  const std::size_t room = std::max(kMinRoom, options_.memory - std::min(options_.memory, options_.memory_held));
  std::unique_lock lock(occupancy.mutex);
  occupancy.freed.wait(lock, [&] { return occupancy.bytes + bytes <= room; });
  occupancy.bytes += taken_ = bytes;
}

cv::Size SizeGate::admit(std::uint64_t width, std::uint64_t height, double bytes_per_pixel) {
  const cv::Size size = check(width, height);
  hold(size, bytes_per_pixel);
  return size;
}

cv::Size SizeGate::reduced(cv::Size size) const {
  const std::int64_t longest = std::max(size.width, size.height);
  if (longest <= options_.max_side) return size;
  const auto scaled = [&](std::int64_t side) {
    return std::max(1, static_cast<int>((side * options_.max_side + longest / 2) / longest));
  };
  return {scaled(size.width), scaled(size.height)};
}

}  // namespace svmtool
