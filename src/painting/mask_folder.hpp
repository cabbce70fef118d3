#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "data/regions/marked_images.hpp"

namespace svmtool {

/// The most pixels of an image that is painted.
constexpr std::uint64_t kMaxPaintedPixels = 64'000'000;

/// A painted mask: the value of a class at each marked pixel, and 0 elsewhere.
using Mask = cv::Mat_<std::uint8_t>;

/// The images of a folder, and the file of each one's mask, which need not exist yet.
struct PaintedFiles {
  std::vector<Sample> images;
  std::vector<std::string> masks;
};

/// A new mask has the name and the sub-folder of its image. Throws if there are no images.
PaintedFiles list_painted_files(const std::string& folder, const std::string& masks, Observer& observer);

/// The bytes of a mask's file; empty if there is none.
std::string read_mask_file(const std::string& path);
/// Writes `bytes` durably, or removes the file if they are empty.
void write_mask_file(const std::string& path, std::string_view bytes);

/// Empty `bytes` give a blank mask. Others must be a PNG of 8-bit grey, the only kind that painting can write back
/// without loss, and must have `size` unless that is empty.
Mask decode_mask(std::string_view bytes, cv::Size size);
/// A mask without marks gives no bytes, since an empty mask of dots would say that its image has no objects.
/// `before` is the file's earlier content, whose palette is kept.
std::string encode_mask(const Mask& mask, std::string_view before);

/// The marks of a mask, whose labels are its values.
MarkedImage marks_of(const Sample& image, const Mask& mask, bool are_dots);

}  // namespace svmtool
