#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

#include "image/options.hpp"
#include "image/raster.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

struct Image {
  /// Continuous 8-bit BGR, upright, laid over white, and no longer than `max_side` on either side.
  cv::Mat pixels;
  /// The least and greatest sample of a deep image, in the slot for its kind; both unset for an 8-bit image.
  IntensityRanges seen;
  cv::Size full_size{};  ///< The upright size before the image was reduced.
  /// The bands, if `keep` asked for them: upright and at full size, as `arrange_bands` leaves them.
  cv::Mat bands{};
  Layers layers{};
};

/// Decodes a file's bytes, whatever its name says. Throws an Error with the reason, which leaves out the file's name.
/// Frames after the first are read from TIFF alone, where they are its pages.
Image decode_image(std::string_view bytes, const DecodeOptions& options, std::size_t frame = 0);

/// The first half of `decode_image`. The result is upright, and has its full size and bit depth.
Raster unpack_image(std::string_view bytes, const DecodeOptions& options, std::size_t frame);
/// The second half of `decode_image`, for a `raster` whose bands are arranged already.
Image develop_image(Raster raster, const DecodeOptions& options);

/// Treats pixels from elsewhere (grey, BGR or BGRA; 8-bit, 16-bit or float) as `decode_image` treats a file's.
Image image_from_pixels(const cv::Mat& pixels, const DecodeOptions& options);

}  // namespace svmtool
