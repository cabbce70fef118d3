#include "document/thumbnails.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/parallel.hpp"
#include "data/sample.hpp"
#include "features/feature_space.hpp"
#include "image/encode.hpp"
#include "image/intensity.hpp"
#include "image/scene.hpp"
#include "platform/encoding.hpp"

namespace svmtool {
namespace {

/// What all the thumbnails of a page may take together, before base64.
constexpr std::size_t kThumbnailBytes = 6'000'000;
constexpr int kMaxSide = 560;
constexpr int kMinSurroundings = 48;

Sample with_surroundings(Sample sample, SampleReader& reader) {
  if (sample.point && sample.region && sample.region->width < kMinSurroundings)
    sample.region = tile_around(*sample.point, kMinSurroundings, reader.frame_size(sample));
  return sample;
}

cv::Mat pixels_of(const Sample& sample, SampleReader& reader) {
  const Sample wider = with_surroundings(sample, reader);
  cv::Mat pixels = reader.read(wider).pixels;
  if (wider.region == sample.region || pixels.size() != wider.region->size()) return pixels;
  constexpr int kZoom = 4;
  cv::resize(pixels, pixels, {}, kZoom, kZoom, cv::INTER_NEAREST);
  const cv::Rect tile = *sample.region - wider.region->tl();
  cv::rectangle(pixels, tile.tl() * kZoom - cv::Point(2, 2), tile.br() * kZoom + cv::Point(1, 1), {0, 176, 255}, 2);
  return pixels;
}

/// The features `bands` have no intensity range, so one for display is taken from a few of the images.
IntensityRanges range_to_show(const Features& source, const DecodeOptions& options) {
  SampleReader reader(options);
  IntensityRanges seen;
  for (std::size_t i = 0; i < source.samples.size(); i += source.samples.size() / 32 + 1) {
    try {
      seen = widest(seen, reader.read(source.samples[i]).seen);
    } catch (const Error&) {
      continue;  // An unreadable image is reported later, if a tile shows it.
    }
  }
  const auto is_flat = [](const std::optional<IntensityRange>& range) { return range && range->low == range->high; };
  return is_flat(seen.integer) || is_flat(seen.floating) ? rounded_up(seen) : seen;
}

std::string jpeg_within(const cv::Mat& pixels, std::size_t bytes) {
  for (const int quality : {75, 55, 35, 15, 5}) {
    std::string jpeg = encode_jpeg(pixels, quality);
    if (jpeg.size() <= bytes) return jpeg;
  }
  throw Error("it is too detailed for a thumbnail");
}

}  // namespace

Thumbnails read_thumbnails(const Features& data, std::span<const Tile* const> tiles) {
  Thumbnails thumbnails;
  std::vector<std::pair<std::size_t, std::function<cv::Mat(int)>>> jobs;
  std::size_t shown = 0;  // Repeats count, since a page embeds a thumbnail each time that it shows it.
  const auto ask = [&](std::size_t sample, const std::function<cv::Mat(int)>& draw) {
    ++shown;
    if (thumbnails.try_emplace({sample, draw != nullptr}).second) jobs.emplace_back(sample, draw);
  };
  for (const Tile* tile : tiles) {
    ask(tile->sample, tile->draw);
    if (tile->marked) ask(tile->sample, tile->marked);
  }
  if (!data.space.extractor || shown == 0) return thumbnails;

  constexpr double kPixelsPerByte = 4.3;
  const std::size_t bytes = kThumbnailBytes / shown;
  const int side = std::min(kMaxSide, static_cast<int>(std::sqrt(kPixelsPerByte * static_cast<double>(bytes))));
  DecodeOptions options = data.space.extractor->decode;
  options.max_side = side;
  options.keep = Keep::Colours;
  if (has_only_bands(data.space)) options.ranges = range_to_show(data, options);
  SampleReader reader(options);
  parallel_for(jobs.size(), [&](std::size_t i) {
    const auto& [sample, draw] = jobs[i];
    Thumbnail& thumbnail = thumbnails.at({sample, draw != nullptr});
    try {
      const cv::Mat pixels = draw ? draw(side) : pixels_of(data.samples[sample], reader);
      thumbnail.jpeg = base64(jpeg_within(pixels, bytes));
    } catch (const Error& error) {
      thumbnail.failure = error.what();
    }
  });
  return thumbnails;
}

}  // namespace svmtool
