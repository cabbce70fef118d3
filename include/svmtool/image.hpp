#pragma once

#include <cstdint>
#include <optional>

// How an image file becomes the 8-bit colour pixels that features are measured on.
namespace svmtool {

/// Sample values from `low` to `high` become the levels 0 to 255; those outside are clipped.
struct IntensityRange {
  double low = 0;
  double high = 0;

  bool operator==(const IntensityRange&) const = default;
};

/// The ranges of images deeper than 8 bits. Integer and floating-point samples are in different units, so each kind
/// has its own. 8-bit images are never rescaled.
struct IntensityRanges {
  std::optional<IntensityRange> integer;
  std::optional<IntensityRange> floating;

  bool operator==(const IntensityRanges&) const = default;
};

struct DecodeOptions {
  int max_side = 512;                      ///< An image with a longer side is reduced to this.
  std::uint64_t max_pixels = 250'000'000;  ///< An image that declares more is refused before it is decoded.
  IntensityRanges ranges;                  ///< Where unset, the full range of the sample type; 0 to 1 for floats.

  /// The budget of the run, and what of it is not free for decoding. Files store neither.
  std::size_t memory = SIZE_MAX;
  std::size_t memory_held = 0;
};

}  // namespace svmtool
