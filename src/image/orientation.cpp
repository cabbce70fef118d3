#include "image/orientation.hpp"

#include <bit>
#include <cstdint>
#include <opencv2/core.hpp>

#include "image/byte_reader.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr std::uint32_t kOrientationTag = 0x0112;
constexpr std::uint32_t kLongType = 4;

/// EXIF is laid out as a TIFF file. Its first directory has 12-byte entries: tag, type, count and value.
std::uint32_t orientation_entry(std::string_view tiff) {
  ByteReader reader(tiff, "EXIF", tiff.starts_with("MM") ? std::endian::big : std::endian::little);
  reader.seek(2);
  if (reader.number(2) != 42) return 1;
  reader.seek(reader.number(4));
  for (std::uint32_t entries = reader.number(2); entries > 0; --entries) {
    const std::uint32_t tag = reader.number(2);
    const std::uint32_t type = reader.number(2);
    reader.take(4);
    if (tag == kOrientationTag) return reader.number(type == kLongType ? 4 : 2);
    reader.take(4);
  }
  return 1;
}

}  // namespace

int exif_orientation(std::string_view exif) {
  if (exif.starts_with(kExifPrefix)) exif.remove_prefix(kExifPrefix.size());
  try {
    const std::uint32_t orientation = orientation_entry(exif);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
  } catch (const Error&) {
    return 1;
  }
}

cv::Mat upright(const cv::Mat& pixels, int orientation) {
  if (orientation < 2 || orientation > 8) return pixels;
  // 2, 3 and 4 mirror left to right, both ways, and top to bottom. 5 to 8 are 1 to 4 after a transposition.
  cv::Mat source = orientation >= 5 ? cv::Mat(pixels.t()) : pixels;
  if (orientation == 5) return source;
  constexpr int kFlipCodes[] = {1, -1, 0};
  cv::Mat flipped;
  cv::flip(source, flipped, kFlipCodes[(orientation - 2) % 4]);
  return flipped;
}

}  // namespace svmtool
