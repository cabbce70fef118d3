#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "image/options.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

/// What the numbers of an image deeper than 8 bits mean.
struct DeepScale {
  bool floating = false;  ///< Whether the file holds floats. Integers of 32 bits may be held as doubles too.
  IntensityRange full;    ///< All that the encoding can hold. An alpha of `full.high` is opaque.
};

/// What a file says of one band. The quantity that was measured is `scale` times the stored number, plus `offset`.
struct BandMeaning {
  std::string name;
  double scale = 1;
  double offset = 0;
};
using BandMeanings = std::vector<BandMeaning>;

/// An image as its file stores it. Codecs only unpack: what is done next is the same for every format.
struct Raster {
  cv::Mat samples;                ///< Grey, grey and alpha, BGR or BGRA.
  std::optional<DeepScale> deep;  ///< Set unless the samples are 8-bit levels.
  bool premultiplied = false;     ///< The colours are already multiplied by alpha.
  bool inverted = false;          ///< The least value is white.
  int orientation = 1;            ///< As in EXIF, where 1 is upright.
  int applied_orientation = 1;    ///< The orientation by which `unpack_image` has turned the pixels already.
  cv::Size full_size;             ///< Set by a codec that may have reduced the image while decoding it.
  cv::Mat missing{};              ///< Not zero where the colours hold no-data. Empty if the file has no such value.

  /// Every band of a TIFF, if more than its colours is needed: `layers.bands` values for each pixel, interleaved.
  cv::Mat bands{};
  std::optional<double> no_data{};
  int alpha_band = -1;                             ///< The band marked as alpha, from 0; or -1.
  std::optional<bool> alpha_is_band{};             ///< Whether `alpha_band` is a measurement; unset if unknown.
  Layers layers{};                                 ///< Set by the TIFF codec, or else by `arrange_bands`.
  std::shared_ptr<const BandMeanings> meanings{};  ///< One for each band, or null if the file gives none.

  [[nodiscard]] bool has_alpha() const { return samples.channels() % 2 == 0; }
  /// The channels of `samples` without alpha: 1 or 3.
  [[nodiscard]] int colour_channels() const { return samples.channels() - (has_alpha() ? 1 : 0); }
};

}  // namespace svmtool
