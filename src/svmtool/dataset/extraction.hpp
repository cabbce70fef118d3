#pragma once

#include <span>
#include <string>

#include "svmtool/base/observer.hpp"
#include "svmtool/dataset/dataset.hpp"
#include "svmtool/image/decode.hpp"

namespace svmtool {

/// Throws an Error that leaves out the file's name.
Image read_image(const std::string& path, const DecodeOptions& options);

/// Puts decoded pixels into `space`. Throws if that is a table's.
void describe_image(const Image& image, const FeatureSpace& space, std::span<float> features);

/// A hash of the pixels and their shape: the same in every file format, and under any name.
std::uint64_t pixel_hash(const Image& image);

/// What to do about deep images for which the extractor has no intensity range.
enum class MissingRange {
  Fit,      ///< Find one range for all of them, and store it.
  Refuse,   ///< This is part of the data, and the other parts might find another range.
  Default,  ///< The extractor belongs to a model, and cannot change.
};

/// Reads `images` on all cores, and keeps only their features. Those that cannot be read are added to `skipped`.
Dataset extract_dataset(ImageList images, FeatureSpace space, MissingRange missing_range, Observer& observer);

/// Warns if deep images with the extremes `seen` do not suit the `ranges` that were applied to them.
void warn_of_unsuited_range(const IntensityRanges& seen, const IntensityRanges& ranges, Observer& observer);

}  // namespace svmtool
