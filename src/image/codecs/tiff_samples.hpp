#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "image/colour.hpp"
#include "image/raster.hpp"

namespace svmtool {

/// What the tags of a TIFF say about its samples.
struct TiffLayout {
  enum class Model { kGrey, kInvertedGrey, kPalette, kRgb, kLab, kCmyk };
  enum class Number { kUnsigned, kSigned, kFloat };

  Model model = Model::kGrey;
  Number number = Number::kUnsigned;
  unsigned bits = 8;
  int samples_per_pixel = 1;
  bool planar = false;              ///< Each sample has strips or tiles of its own.
  std::optional<double> no_data;    ///< The value of the pixels at which nothing was measured.
  std::optional<int> alpha_sample;  ///< The position of alpha among a pixel's samples.
  bool premultiplied = false;
  Palette<cv::Vec3b> palette{};

  /// How many of a pixel's samples, from the first, give its colour.
  [[nodiscard]] int colours() const;
};

/// Gathers the decompressed rows of a TIFF's strips or tiles into one image.
class TiffSamples {
 public:
  /// Throws an Error for a layout that cannot be read.
  TiffSamples(const TiffLayout& layout, cv::Size size, bool with_bands);

  /// The bytes that `store` reads for a row of `count` pixels.
  [[nodiscard]] std::uint64_t row_size(std::uint64_t count) const;

  /// Whether a plane holds anything that is kept. Interleaved samples are all in plane 0.
  [[nodiscard]] bool needs(int plane) const;

  /// Makes every pixel no-data, or else zero.
  void clear();

  /// Stores `count` pixels of `plane` from `start` rightwards, after skipping the first `skipped` pixels of `row`.
  /// Samples of whole bytes are in the machine's byte order.
  void store(const std::uint8_t* row, int skipped, int plane, cv::Point start, int count);

  /// The image, once every row is stored.
  [[nodiscard]] Raster raster();

 private:
  /// The channel that receives a pixel's `sample`, if any does.
  [[nodiscard]] std::optional<int> channel_of(int sample) const;

  TiffLayout layout_;
  cv::Mat samples_;
  cv::Mat bands_;
};

}  // namespace svmtool
