#include "data/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <variant>
#include <vector>

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "data/targets.hpp"
#include "geo/no_data.hpp"
#include "image/bands.hpp"
#include "image/decode.hpp"
#include "image/intensity.hpp"
#include "image/scene.hpp"
#include "platform/files.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"

namespace svmtool {
namespace {

cv::Mat cut(const cv::Mat& frame, const cv::Rect& region) {
  require_inside(region, frame.size());
  return frame(region);
}

}  // namespace

const std::string& Sample::label() const {
  static const std::string none;
  const auto* name = std::get_if<std::string>(&target);
  return name == nullptr ? none : *name;
}

std::string Sample::name() const {
  std::string text = path.empty() && row > 0 ? fmt::format("row {}", row) : path;
  if (frame > 0 || time) text += fmt::format(" frame {}", frame);
  if (time) text += fmt::format(" at {:.3f} s", *time);
  if (point) return text + fmt::format(" at {},{}", point->x, point->y);
  if (region) text += " " + region_text(*region);
  return text;
}

void Shard::validate() const {
  if (index < 1 || index > count) throw UsageError(fmt::format("there is no shard {}/{}", index, count));
}

struct SampleReader::Frame {
  std::string path;
  std::size_t number = 0;
  std::shared_ptr<const std::string> encoded;
  std::mutex decoding;
  std::unique_ptr<Scene> scene;
};

Image SampleReader::read(const Sample& sample) {
  if (sample.pixels) {
    if (sample.frame > 0 && !sample.time) throw Error("pixels in memory have only one frame");
    return image_from_pixels(sample.region ? cut(*sample.pixels, *sample.region) : *sample.pixels, options_);
  }
  if (sample.encoded && !sample.region) return decode_image(*sample.encoded, options_, sample.frame);
  if (!sample.region) return decode_image(FileBytes(sample.path).view(), options_, sample.frame);
  const std::shared_ptr<Scene> scene = scene_of(sample);
  Raster tile = scene->read(*sample.region);
  if (sample.point && sample.region->contains(*sample.point) && is_no_data(tile, *sample.point - sample.region->tl()))
    throw Error("the pixel is no-data", "", {Diagnosis::NoData});
  return develop_image(std::move(tile), options_);
}

Raster SampleReader::read_window(const Sample& sample, const cv::Rect& window) {
  if (!sample.pixels) return scene_of(sample)->read(window);
  if (sample.pixels->dims > 2 || sample.pixels->channels() > 4)
    throw Error("an image must have 2 dimensions and 1 to 4 channels");
  Raster raster{.samples = cut(*sample.pixels, window).clone(), .deep = scale_of_depth(sample.pixels->depth())};
  arrange_bands(raster, options_);
  return raster;
}

std::uint64_t SampleReader::content_of(const Sample& sample, const Image& image) {
  if (!sample.point || sample.pixels) return pixel_hash(image);
  // Far-apart pixels are often equal without being copies, and would chain their regions into one.
  const std::array place{sample.point->x, sample.point->y};
  return hash_bytes(bytes_of(std::span<const int>(place)), scene_of(sample)->identity() + sample.frame);
}

cv::Size SampleReader::frame_size(const Sample& sample) {
  return sample.pixels ? sample.pixels->size() : scene_of(sample)->size();
}

std::shared_ptr<Scene> SampleReader::scene_of(const Sample& sample) {
  std::shared_ptr<Frame> frame;
  {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(frames_, [&](const auto& other) {
      return other->path == sample.path && other->number == sample.frame && other->encoded == sample.encoded;
    });
    if (known != frames_.end()) {
      frame = *known;
    } else {
      if (frames_.size() >= thread_count()) frames_.pop_front();
      frame = frames_.emplace_back(std::make_shared<Frame>());
      frame->path = sample.path;
      frame->number = sample.frame;
      frame->encoded = sample.encoded;
    }
  }
  const std::scoped_lock lock(frame->decoding);
  if (!frame->scene && sample.encoded)
    frame->scene = std::make_unique<Scene>(Scene::Bytes{*sample.encoded}, options_, sample.frame);
  if (!frame->scene) {
    auto scene = std::make_unique<Scene>(sample.path, options_, sample.frame);
    if (sample.frame == 0) add_stated_no_data(sample.path, *scene);
    frame->scene = std::move(scene);
  }
  return {frame, frame->scene.get()};
}

std::uint64_t pixel_hash(const Image& image) {
  const cv::Mat& pixels = image.bands.empty() ? image.pixels : image.bands;
  return hash_bytes({pixels.ptr<char>(), pixels.total() * pixels.elemSize()}, pixels.cols);
}

Shard keep_shard(Dataset& images, Shard shard) {
  shard.validate();
  // Machines may mount the data in different places, so only the last part of each path counts.
  Hasher listing;
  for (const Sample& sample : images.samples) {
    listing.add(std::filesystem::path(sample.path).filename().string() + '\0' + target_text(sample.target) + '\0' +
                sample.group + '\0');
  }
  shard.listing = listing.value();
  const auto boundary = [&](std::size_t k) { return images.samples.begin() + images.samples.size() * k / shard.count; };
  images.samples = std::vector(boundary(shard.index - 1), boundary(shard.index));
  if (shard.index > 1) images.skipped.clear();
  return shard;
}

cv::Mat canvas_of(const Sample& sample, DecodeOptions options, cv::Size full_size, int max_side) {
  options.max_side = max_side;
  options.keep = Keep::Colours;
  options.max_pixels = std::max(options.max_pixels, std::uint64_t{1} * full_size.width * full_size.height);
  return SampleReader(options).read(sample).pixels.clone();
}

}  // namespace svmtool
