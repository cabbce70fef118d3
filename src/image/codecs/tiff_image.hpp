#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "image/codecs/tiff_page.hpp"
#include "image/options.hpp"
#include "image/raster.hpp"

namespace svmtool {

/// A page is a preview, though nothing marks it as one, if a later page has this many times its pixels.
constexpr double kPreviewRatio = 9;

/// Which directories of a TIFF file are its image.
struct TiffImage {
  std::vector<std::size_t> directories{0};         ///< One for each channel, in the order of the bands.
  int pages = 1;                                   ///< How many of the file's pages have the image's shape.
  std::shared_ptr<const BandMeanings> channels{};  ///< Set if the file names those channels.
};

/// Moves `page` from the first directory to the earliest one of the image. Throws if the file holds only a preview,
/// or only some of its channels.
TiffImage find_image(TiffPage& page, const DecodeOptions& options);

/// The names of the bands of the file at `path`, from its header. Empty unless it is a TIFF that has some.
NamedBands read_named_bands(const std::string& path, const DecodeOptions& options);

}  // namespace svmtool
