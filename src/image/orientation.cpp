#include "image/orientation.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <opencv2/core.hpp>
#include <utility>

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

/// The EXIF block of a JPEG file. Each segment has a marker and a length that includes itself, up to the first scan.
std::string_view exif_of_jpeg(std::string_view file) {
  constexpr std::uint32_t kApp1 = 0xE1;
  constexpr std::uint32_t kScan = 0xDA;
  ByteReader reader(file.substr(2), "JPEG", std::endian::big);
  for (std::uint32_t before = 0, byte = 0; before != 0xFF || byte != kScan;) {
    before = std::exchange(byte, reader.number(1));
    if (before != 0xFF || byte == 0xFF || byte == kScan || byte < 0xC0) continue;
    const std::string_view data = reader.take(std::max(reader.number(2), 2U) - 2);
    if (byte == kApp1 && data.starts_with(kExifPrefix)) return data;
  }
  return "";
}

/// The EXIF block of a PNG file. Each chunk has a length, a type, its data and a checksum.
std::string_view exif_of_png(std::string_view file) {
  ByteReader reader(file, "PNG", std::endian::big);
  reader.take(8);
  for (std::string_view type; type != "IEND"; reader.take(4)) {
    const std::uint32_t length = reader.number(4);
    type = reader.take(4);
    const std::string_view data = reader.take(length);
    if (type == "eXIf") return data;
  }
  return "";
}

}  // namespace

int embedded_orientation(std::string_view file) {
  try {
    if (file.starts_with("\xFF\xD8")) return exif_orientation(exif_of_jpeg(file));
    return file.starts_with("\x89PNG") ? exif_orientation(exif_of_png(file)) : 1;
  } catch (const Error&) {
    return 1;
  }
}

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
