#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "image/encode.hpp"

// Each encoder returns the bytes of a file. Pixels are grey, grey and alpha, BGR or BGRA, as far as the format allows.
namespace svmtool::test {

/// An EXIF block that holds only `orientation`.
std::string exif_block(int orientation);

struct PngOptions {
  bool interlaced = false;
  int orientation = 1;
};
/// 8-bit or 16-bit.
std::string encode_png(const cv::Mat& pixels, const PngOptions& options = {});

struct JpegOptions {
  bool progressive = false;
  bool arithmetic = false;
  bool ycck = false;  ///< For four channels, which are CMYK with 255 for no ink.
  int orientation = 1;
};
using svmtool::encode_jpeg;
/// At quality 95.
std::string encode_jpeg(const cv::Mat& pixels, const JpegOptions& options = {});

struct TiffOptions {
  bool planar = false;
  bool big_tiff = false;
  bool big_endian = false;
  int tile_side = 0;  ///< 0 for strips.
  /// Tags of one number that replace the usual ones. With a photometric tag, channels are written in their own order.
  std::map<std::uint32_t, std::uint32_t> tags;
  int extra_sample = 2;  ///< TIFF's code for a second or fourth channel: 2 is straight alpha; -1 omits it.
  std::vector<std::uint16_t> palette;  ///< All the reds, then the greens, then the blues.
};
/// Any depth.
std::string encode_tiff(const cv::Mat& pixels, const TiffOptions& options = {});

/// Lossless.
std::string encode_webp(const cv::Mat& pixels, int orientation = 1);

/// Frames of at most 256 colours each, with an alpha of 0 or 255.
std::string encode_gif(const std::vector<cv::Mat>& frames, bool interlaced = false);

enum class HeifCodec { kHevc, kAv1 };
/// 8-bit or 12-bit BGR or BGRA, nearly lossless. Empty if libheif lacks the encoder.
std::string encode_heif(const cv::Mat& pixels, HeifCodec codec, int orientation = 1);

std::string encode_bmp(const cv::Mat& pixels);

/// 8-bit binary.
std::string encode_pnm(const cv::Mat& pixels);

/// `value` as `size` bytes, the least significant first.
std::string little_endian(std::uint64_t value, int size);

/// The 54 bytes that start a BMP file, which `table_size` bytes of palette or masks are to follow.
std::string bmp_header(int width, int height, int bits, int compression = 0, int table_size = 0);

}  // namespace svmtool::test
