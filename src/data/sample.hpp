#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "image/decode.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

class Scene;

/// The class `label`; no target if that is empty.
inline Target class_target(std::string label) { return label.empty() ? Target() : Target(std::move(label)); }

/// Gets the pixels that samples refer to. Safe to use from several threads. The last few frames from which regions were
/// cut stay open, so read the regions of one frame together, and neighbours one after another.
class SampleReader {
 public:
  explicit SampleReader(const DecodeOptions& options) : options_(options) {}

  /// Throws an Error that leaves out the sample's name.
  Image read(const Sample& sample);

  /// A window of the sample's whole frame, with its bands arranged, at its own bit depth.
  Raster read_window(const Sample& sample, const cv::Rect& window);

  /// The `Sample::content` of `sample`, whose pixels are `image`. A labelled pixel is hashed by its position.
  std::uint64_t content_of(const Sample& sample, const Image& image);

  /// The size of the image from which the sample's region is cut.
  cv::Size frame_size(const Sample& sample);

 private:
  struct Frame;
  std::shared_ptr<Scene> scene_of(const Sample& sample);

  DecodeOptions options_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Frame>> frames_;
};

/// A copy of a sample's colours to draw on, reduced to `max_side`. The sample has been read before, perhaps under a
/// higher limit of pixels than that of `options`, and had `full_size` then.
cv::Mat canvas_of(const Sample& sample, DecodeOptions options, cv::Size full_size, int max_side);

/// A hash of the pixels and their shape: the same in every file format, and under any name.
std::uint64_t pixel_hash(const Image& image);

/// Keeps the samples of one shard: a consecutive run, so that the shards in order are the whole list. Returns the
/// shard with its `listing` set.
Shard keep_shard(Dataset& images, Shard shard);

}  // namespace svmtool
