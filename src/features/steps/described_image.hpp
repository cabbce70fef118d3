#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "features/steps/orientation.hpp"
#include "features/steps/plane.hpp"

namespace svmtool {

/// The YCoCg colour space. Like YCrCb it parts brightness from colour, and it is exact in integers.
enum class Channel {
  kLuma,    ///< (R + 2G + B) / 4 - 128
  kOrange,  ///< (R - B) / 2
  kGreen,   ///< (2G - R - B) / 4
};

inline constexpr std::array kChannels{Channel::kLuma, Channel::kOrange, Channel::kGreen};
inline constexpr std::array kChromaChannels{Channel::kOrange, Channel::kGreen};

/// An image, and what descriptors derive from it. Each derived image is computed on first use and then kept, so a
/// DescribedImage belongs to one thread.
class DescribedImage {
 public:
  static constexpr int kReducedSide = 192;
  static constexpr int kMaxScale = 3;
  static constexpr int kLevels = 3;

  /// `pixels` is continuous 8-bit BGR, and not empty.
  explicit DescribedImage(cv::Mat pixels);

  [[nodiscard]] const cv::Mat& pixels() const { return pixels_; }

  /// The pixels, with neither side above `kReducedSide`. Everything below starts from these.
  const cv::Mat& reduced();

  /// Whether the image has no colour beyond faint noise. If so, its chroma planes are exactly zero, and
  /// its luma, which is then all that tells it from other images, is `denoised`.
  bool is_grey();

  /// A channel after `scale` rounds of blurring, 0 to kMaxScale: a Gaussian's sigma would be 0, 0.7, 1.6 and 3.2.
  const Plane& smooth(Channel channel, int scale);

  /// A channel at 1 / 2^level of the reduced size, for a `level` below kLevels.
  const Plane& pyramid(Channel channel, int level);

  /// The edge directions of the luma at one level of the pyramid, pooled over about 3 of that level's pixels.
  const OrientationField& orientations(int level);

 private:
  struct ChannelPlanes {
    std::array<std::optional<Plane>, kMaxScale + 1> smooth;
    std::array<std::optional<Plane>, kLevels> pyramid;
  };

  ChannelPlanes& planes(Channel channel);
  void split_channels();

  cv::Mat pixels_;
  cv::Mat reduced_;
  std::optional<bool> is_grey_;  ///< Set once the channels are split.
  std::array<ChannelPlanes, kChannels.size()> planes_;
  std::array<std::optional<OrientationField>, kLevels> orientations_;
};

}  // namespace svmtool
