#include "data/sample.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <variant>
#include <vector>

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "image/decode.hpp"
#include "io/input_file.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"

namespace svmtool {
namespace {

std::string region_text(const cv::Rect& region) {
  return fmt::format("{}x{} at {},{}", region.width, region.height, region.x, region.y);
}

cv::Mat cut(const cv::Mat& frame, const cv::Rect& region) {
  const bool inside = region.x >= 0 && region.y >= 0 && !region.empty() && region.width <= frame.cols - region.x &&
                      region.height <= frame.rows - region.y;
  if (inside) return frame(region);
  throw Error(
      fmt::format("the region {} is not inside the frame of {}x{}", region_text(region), frame.cols, frame.rows));
}

}  // namespace

const std::string& Sample::label() const {
  static const std::string none;
  const auto* name = std::get_if<std::string>(&target);
  return name == nullptr ? none : *name;
}

std::string Sample::name() const {
  std::string text = path.empty() && row > 0 ? fmt::format("row {}", row) : path;
  if (frame > 0) text += fmt::format(" frame {}", frame);
  if (region) text += " " + region_text(*region);
  return text;
}

void Shard::validate() const {
  if (index < 1 || index > count) throw UsageError(fmt::format("there is no shard {}/{}", index, count));
}

struct SampleReader::Frame {
  std::string path;
  std::size_t number = 0;
  std::mutex decoding;
  std::optional<Image> image;
};

Image SampleReader::read(const Sample& sample) {
  if (sample.pixels) {
    if (sample.frame > 0) throw Error("pixels in memory have only one frame");
    return image_from_pixels(sample.region ? cut(*sample.pixels, *sample.region) : *sample.pixels, options_);
  }
  if (!sample.region) return decode_image(FileBytes(sample.path).view(), options_, sample.frame);
  const Image frame = whole_frame(sample);
  return {image_from_pixels(cut(frame.pixels, *sample.region), options_).pixels, frame.seen, sample.region->size()};
}

Image SampleReader::whole_frame(const Sample& sample) {
  std::shared_ptr<Frame> frame;
  {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(
        frames_, [&](const auto& other) { return other->path == sample.path && other->number == sample.frame; });
    if (known != frames_.end()) {
      frame = *known;
    } else {
      if (frames_.size() >= thread_count()) frames_.pop_front();
      frame = frames_.emplace_back(std::make_shared<Frame>());
      frame->path = sample.path;
      frame->number = sample.frame;
    }
  }
  const std::scoped_lock lock(frame->decoding);
  DecodeOptions unreduced = options_;
  unreduced.max_side = INT_MAX;
  if (!frame->image) frame->image = decode_image(FileBytes(sample.path).view(), unreduced, sample.frame);
  return *frame->image;
}

std::uint64_t pixel_hash(const Image& image) {
  const cv::Mat& pixels = image.pixels;
  return hash_bytes({pixels.ptr<char>(), pixels.total() * pixels.elemSize()}, pixels.cols);
}

Shard keep_shard(Dataset& images, Shard shard) {
  shard.validate();
  // Machines may mount the data in different places, so only the last part of each path counts.
  Hasher listing;
  for (const Sample& sample : images.samples) {
    listing.add(std::filesystem::path(sample.path).filename().string() + '\0' + sample.label() + '\0' + sample.group +
                '\0');
  }
  shard.listing = listing.value();
  const auto boundary = [&](std::size_t k) { return images.samples.begin() + images.samples.size() * k / shard.count; };
  images.samples = std::vector(boundary(shard.index - 1), boundary(shard.index));
  if (shard.index > 1) images.skipped.clear();
  return shard;
}

}  // namespace svmtool
