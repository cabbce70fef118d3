#pragma once

#include <optional>
#include <string>
#include <vector>

#include "svmtool/image.hpp"

// What the decoder is asked for, and what it finds.
namespace svmtool {

/// The ranges of images deeper than 8 bits. Integer and floating-point samples are in different units, so each kind
/// has its own. 8-bit images are never rescaled.
struct IntensityRanges {
  std::optional<IntensityRange> integer;
  std::optional<IntensityRange> floating;

  bool operator==(const IntensityRanges&) const = default;
};

/// What is kept of an image besides its colours.
enum class Keep {
  Colours,
  Bands,  ///< The values of every band.
  Codes,  ///< Every band, with a palette's indices in the place of its colours, as a label raster needs.
};

/// What a file holds, and how much of that became colour.
struct Layers {
  int bands = 0;           ///< Includes a TIFF's alpha, since near infrared is often marked as alpha.
  int coloured = 0;        ///< How many bands the colours come from.
  int doubtful_alpha = 0;  ///< The band, from 1, that was taken for transparency though it looks like a measurement.
  int pages = 1;
  int pages_read = 1;
  int scaled = 0;  ///< 1 if a scale or an offset was applied. The cache stores these bytes, so all fields are ints.
};

struct NamedBands {
  std::vector<std::string> names{};  ///< In lower case. The last ones may be "", for bands without a name.
  int colours = 0;  ///< 1 if the first band is marked as grey, 3 if the first are red, green and blue, or else 0.
};

struct DecodeOptions {
  int max_side = kDefaultMaxSide;                ///< An image with a longer side is reduced to this.
  std::uint64_t max_pixels = kDefaultMaxPixels;  ///< An image that declares more is refused before it is decoded.
  IntensityRanges ranges;                        ///< Where unset, the full range of the sample type; 0 to 1 for floats.

  /// The run's memory budget, and the part of it that is already in use. Neither is stored in files.
  std::size_t memory = SIZE_MAX;
  std::size_t memory_held = 0;

  std::optional<std::array<int, 3>> rgb_bands{};  ///< The bands, from 1, that are red, green and blue.
  Pages pages = Pages::First;
  Keep keep = Keep::Colours;  ///< Follows from the descriptors, so it is not stored in files.

  /// Whether a TIFF's metadata are followed: which directory is the image, where OME puts its planes, and the scales
  /// and offsets of its bands. False for models that were trained without them.
  bool follows_metadata = true;
  /// The bands of the training images. A file that names its bands is brought into their order, and gets their colours.
  NamedBands named_bands{};
};

}  // namespace svmtool
