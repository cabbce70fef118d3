#include "svmtool/dataset/extraction.hpp"

#include <fmt/format.h>

#include "svmtool/base/error.hpp"
#include "svmtool/base/hash.hpp"
#include "svmtool/base/parallel.hpp"
#include "svmtool/base/text.hpp"
#include "svmtool/features/extract.hpp"
#include "svmtool/io/file_bytes.hpp"

namespace svmtool {
namespace {

struct Reading {
  std::string failure;
  IntensityRanges seen;
};

bool lacks_range(const IntensityRanges& seen, const IntensityRanges& ranges) {
  return (seen.integer && !ranges.integer) || (seen.floating && !ranges.floating);
}

/// Fills the `rows` of `data`, and returns those that had to wait for an intensity range.
Indices extract_rows(Dataset& data, const Indices& rows, MissingRange missing_range, std::vector<Reading>& readings,
                     Observer& observer) {
  const DecodeOptions& options = data.space.extractor->decode;
  const auto waits = [&](std::size_t row) {
    return missing_range != MissingRange::Default && lacks_range(readings[row].seen, options.ranges);
  };
  Progress progress(observer, "reading images", rows.size());
  parallel_for(rows.size(), [&](std::size_t i) {
    const std::size_t row = rows[i];
    Sample& sample = data.samples[row];
    try {
      const Image image = read_image(sample.path, options);
      readings[row].seen = image.seen;
      sample.content = pixel_hash(image);
      if (!waits(row)) describe_image(image, data.space, data.features.row(row));
    } catch (const Error& error) {
      readings[row] = {.failure = error.what()};
    }
    if (missing_range == MissingRange::Refuse && waits(row)) {
      throw Error(printable(sample.path) + " has more than 8 bits a sample, and shards must share one intensity range",
                  "give every shard the same --range LO,HI, such as --range 0,4095 for 12-bit data");
    }
    progress.advance();
  });
  Indices waiting = rows;
  std::erase_if(waiting, [&](std::size_t row) { return !waits(row); });
  return waiting;
}

}  // namespace

Image read_image(const std::string& path, const DecodeOptions& options) {
  return decode_image(FileBytes(path).view(), options);
}

void describe_image(const Image& image, const FeatureSpace& space, std::span<float> features) {
  if (!space.extractor) throw Error("the model was trained on a table of features, so it cannot classify images");
  extract_features(image.pixels, space.block_names(), space.extractor->bins, features);
}

std::uint64_t pixel_hash(const Image& image) {
  const cv::Mat& pixels = image.pixels;
  return hash_bytes({pixels.ptr<char>(), pixels.total() * pixels.elemSize()}, pixels.cols);
}

Dataset extract_dataset(ImageList images, FeatureSpace space, MissingRange missing_range, Observer& observer) {
  const std::size_t count = images.samples.size();
  const std::size_t dimensions = space.dimensions();
  Dataset data{std::move(space), std::move(images.samples), {count, dimensions}, std::move(images.skipped)};
  std::vector<Reading> readings(count);
  const Indices waiting = extract_rows(data, all_indices(count), missing_range, readings, observer);

  IntensityRanges seen;
  for (const Reading& reading : readings) seen = widest(seen, reading.seen);
  IntensityRanges& ranges = data.space.extractor->decode.ranges;
  if (!waiting.empty()) {
    ranges = widest(ranges, rounded_up(seen));
    extract_rows(data, waiting, MissingRange::Default, readings, observer);
  }
  warn_of_unsuited_range(seen, ranges, observer);

  Indices readable;
  for (std::size_t row = 0; row < count; ++row) {
    if (readings[row].failure.empty()) {
      readable.push_back(row);
    } else {
      data.skipped.push_back({data.samples[row].path, readings[row].failure});
    }
  }
  keep_rows(data, readable);
  return data;
}

void warn_of_unsuited_range(const IntensityRanges& seen, const IntensityRanges& ranges, Observer& observer) {
  for (const auto kind : {&IntensityRanges::integer, &IntensityRanges::floating}) {
    const std::optional<IntensityRange>& values = seen.*kind;
    const std::optional<IntensityRange>& range = ranges.*kind;
    if (values && !range) {
      observer.warning(fmt::format(
          "some images have {} samples, but the model was trained on none; train with --range to set their scale",
          kind == &IntensityRanges::integer ? "deep integer" : "floating-point"));
    } else if (values && (values->low < range->low || values->high > range->high)) {
      observer.warning(fmt::format("pixel values run from {} to {}, and are clipped to the range {},{}", values->low,
                                   values->high, range->low, range->high));
    }
  }
}

}  // namespace svmtool
