#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/types.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "image/raster.hpp"
#include "image/size_gate.hpp"
#include "platform/files.hpp"
#include "svmtool/image.hpp"

namespace svmtool {

/// One page of a TIFF or BigTIFF file at a time. The bytes or the file must outlive it, and one thread uses it at once.
class TiffPage {
 public:
  /// Pages count from 0.
  TiffPage(std::string_view bytes, std::size_t page);
  /// Reads no more of the file than each window needs.
  TiffPage(const InputFile& file, std::size_t page);
  ~TiffPage();
  TiffPage(const TiffPage&) = delete;
  TiffPage& operator=(const TiffPage&) = delete;

  struct Facts {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int bands = 1;
    int bits = 8;
    cv::Size tile{};          ///< Empty if the page is stored in strips.
    bool has_windows = true;  ///< Whether a part can be read without the rest.
    std::string description{};
    int orientation = 1;
    bool is_reduced = false;  ///< Whether the page is marked as a smaller copy of another.
    bool is_mask = false;
    bool has_subdirectories = false;
    bool is_dng = false;
    bool ends_with_alpha = false;
    int colour_bands = 0;     ///< 1 if the first band is grey, 3 if the first are red, green and blue, or else 0.
    cv::Size2d resolution{};  ///< Pixels to a unit of length; 0 if it is not stated.
    double unit_metres = 0;   ///< That unit in metres; 0 if the tags do not name it.

    /// The memory that a pixel takes while it is decoded, with all its copies.
    [[nodiscard]] double bytes_per_pixel(bool with_bands) const;
  };
  [[nodiscard]] Facts facts() const;
  /// The doubles or shorts of a tag that libtiff does not know, such as GeoTIFF's. Empty if the page lacks it.
  [[nodiscard]] std::vector<double> numbers(std::uint32_t tag) const;

  /// What GDAL's metadata say of the bands; null if nothing.
  [[nodiscard]] std::shared_ptr<const BandMeanings> meanings() const;

  /// The directories from this one on that have its size and sample type, which leaves out overviews, thumbnails and
  /// masks. The list stops at one past the limit for bands.
  [[nodiscard]] std::vector<std::size_t> pages_alike() const;
  /// The facts of up to `most` directories that follow this one, with only the start of each description.
  [[nodiscard]] std::vector<Facts> facts_ahead(std::size_t most) const;
  /// Moves forward to `directory`, and returns whether the file has it.
  bool advance_to(std::size_t directory);

  /// `window` must be the whole page unless that `has_windows`. Strips are read fastest from the top down.
  [[nodiscard]] Raster read(const cv::Rect& window, Keep keep);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

/// What must be unpacked of a TIFF for `options`.
inline Keep kept_of_tiff(const DecodeOptions& options) {
  const bool picks_bands = options.rgb_bands || !options.named_bands.names.empty();
  return picks_bands && options.keep == Keep::Colours ? Keep::Bands : options.keep;
}

}  // namespace svmtool
