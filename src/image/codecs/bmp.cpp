// Windows and OS/2 bitmaps: palettes, run lengths, and direct colour with any masks.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <opencv2/core.hpp>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kFileHeaderSize = 14;
constexpr std::uint32_t kCoreHeaderSize = 12;
constexpr std::uint32_t kInfoHeaderSize = 40;
constexpr std::uint32_t kOs2HeaderSize = 64;
constexpr std::uint32_t kHeaderSizes[] = {kCoreHeaderSize, kInfoHeaderSize, 52, 56, kOs2HeaderSize, 108, 124};

enum class Compression : std::uint32_t { kNone = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3, kAlphaMasks = 6 };

struct Header {
  std::uint32_t pixels_offset = 0;
  std::uint32_t size = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;  ///< Negative if the top row comes first.
  std::uint32_t bits = 0;
  Compression compression = Compression::kNone;
  std::array<std::uint32_t, 4> masks{};  ///< Blue, green, red and alpha.

  [[nodiscard]] bool has_runs() const {
    return compression == Compression::kRuns8 || compression == Compression::kRuns4;
  }
  [[nodiscard]] bool has_masks() const {
    return compression == Compression::kMasks || compression == Compression::kAlphaMasks;
  }
  /// The row of the image that is stored at position `row`.
  [[nodiscard]] int image_row(std::int64_t row) const { return static_cast<int>(height < 0 ? row : height - 1 - row); }
};

bool is_readable(const Header& header) {
  const std::uint32_t bits = header.bits;
  if (header.compression == Compression::kRuns8) return bits == 8;
  if (header.compression == Compression::kRuns4) return bits == 4;
  if (header.has_masks()) return bits == 16 || bits == 32;
  return header.compression == Compression::kNone && (bits == 24 || (std::has_single_bit(bits) && bits <= 32));
}

void read_masks(ByteReader& file, Header& header) {
  if (!header.has_masks()) {
    header.masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000};
    if (header.bits == 16) header.masks = {0x1F, 0x3E0, 0x7C00, 0};
    return;
  }
  file.seek(kFileHeaderSize + kInfoHeaderSize);
  for (const int channel : {2, 1, 0}) header.masks[channel] = file.number(4);
  if (header.size >= 56 || header.compression == Compression::kAlphaMasks) header.masks[3] = file.number(4);
}

Header read_header(ByteReader& file) {
  Header header;
  file.seek(10);
  header.pixels_offset = file.number(4);
  header.size = file.number(4);
  const bool core = header.size == kCoreHeaderSize;
  header.width = file.number(core ? 2 : 4);
  header.height = static_cast<std::int32_t>(file.number(core ? 2 : 4));
  file.take(2);  // The number of planes, which is always 1.
  header.bits = file.number(2);
  if (!core) header.compression = static_cast<Compression>(file.number(4));
  if (!is_readable(header)) {
    throw unreadable(
        fmt::format("{}-bit BMP with compression {}", header.bits, static_cast<std::uint32_t>(header.compression)));
  }
  if (header.pixels_offset < kFileHeaderSize + header.size) throw damaged("BMP", "its pixels overlap its header");
  read_masks(file, header);
  return header;
}

/// The palette fills the space between the header and the pixels. Colours that it lacks are black.
Palette<cv::Vec3b> read_palette(ByteReader& file, const Header& header) {
  file.seek(kFileHeaderSize + header.size);
  const std::size_t entry_size = header.size == kCoreHeaderSize ? 3 : 4;
  const std::size_t count = std::min<std::size_t>((header.pixels_offset - file.position()) / entry_size, 256);
  if (count == 0) throw damaged("BMP", "it has no palette");
  Palette<cv::Vec3b> palette{};
  for (std::size_t i = 0; i < count; ++i) palette[i] = cv::Vec3b(unsigned_bytes(file.take(entry_size)));
  return palette;
}

/// An image of `type`, filled by `unpack(stored_row, image_row)`.
template <class Unpack>
cv::Mat read_rows(ByteReader& file, const Header& header, cv::Size size, int type, const Unpack& unpack) {
  const std::uint64_t used = (static_cast<std::uint64_t>(size.width) * header.bits + 7) / 8;
  const std::uint64_t stride = (used + 3) / 4 * 4;
  file.seek(header.pixels_offset);
  const std::uint8_t* rows = unsigned_bytes(file.take(stride * (size.height - 1) + used));
  cv::Mat pixels(size, type);
  for (int row = 0; row < size.height; ++row) unpack(rows + row * stride, pixels.ptr(header.image_row(row)));
  return pixels;
}

/// Calls `paint(x, row, index)` for each pixel that the run-length code sets, and returns how many there are.
template <class Paint>
std::uint64_t follow_runs(ByteReader file, const Header& header, cv::Size size, const Paint& paint) {
  enum Escape : std::uint32_t { kEndOfRow = 0, kEndOfImage = 1, kJump = 2 };
  std::uint64_t painted = 0;
  std::int64_t x = 0;
  std::int64_t row = 0;
  // Takes `count` indices from `data`, going round it as often as needed.
  const auto run = [&](std::uint32_t count, std::string_view data) {
    const std::size_t period = data.size() * 8 / header.bits;
    for (std::uint32_t i = 0; i < count && x < size.width; ++i, ++x, ++painted) {
      paint(x, row, packed_number(unsigned_bytes(data), i % period, header.bits));
    }
  };

  file.seek(header.pixels_offset);
  while (row < size.height - 1 || (row == size.height - 1 && x < size.width)) {
    if (const std::uint32_t count = file.number(1); count > 0) {
      run(count, file.take(1));
    } else if (const std::uint32_t escape = file.number(1); escape == kEndOfImage) {
      break;
    } else if (escape == kEndOfRow) {
      x = 0;
      ++row;
    } else if (escape == kJump) {
      x += file.number(1);
      row += file.number(1);
    } else {
      run(escape, file.take((escape * header.bits + 15) / 16 * 2));  // Literal pixels, padded to 16 bits.
    }
  }
  return painted;
}

cv::Mat read_runs(const ByteReader& file, const Header& header, cv::Size size) {
  // The code may skip pixels, which take the first colour. A dry run spares the memory for a file that is all gaps.
  const std::uint64_t painted = follow_runs(file, header, size, [](std::int64_t, std::int64_t, unsigned) {});
  if (2 * painted < static_cast<std::uint64_t>(size.width) * size.height) {
    throw damaged("BMP", "most of its pixels are missing");
  }
  cv::Mat indices = cv::Mat::zeros(size, CV_8UC1);
  follow_runs(file, header, size, [&](std::int64_t x, std::int64_t row, unsigned index) {
    indices.ptr(header.image_row(row))[x] = static_cast<std::uint8_t>(index);
  });
  return indices;
}

cv::Mat read_indices(ByteReader& file, const Header& header, cv::Size size) {
  if (header.has_runs()) return read_runs(file, header, size);
  return read_rows(file, header, size, CV_8UC1, [&](const std::uint8_t* in, std::uint8_t* out) {
    for (int x = 0; x < size.width; ++x) out[x] = static_cast<std::uint8_t>(packed_number(in, x, header.bits));
  });
}

std::uint8_t masked_level(std::uint32_t pixel, std::uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const std::uint32_t value = (pixel & mask) >> shift;
  return mask >> shift == 255 ? static_cast<std::uint8_t>(value) : as_level(value, mask >> shift);
}

cv::Mat read_masked(ByteReader& file, const Header& header, cv::Size size) {
  const std::size_t pixel_size = header.bits / 8;
  bool uses_alpha = false;
  cv::Mat pixels = read_rows(file, header, size, CV_8UC4, [&](const std::uint8_t* in, std::uint8_t* out) {
    for (int x = 0; x < size.width; ++x, in += pixel_size) {
      std::uint32_t pixel = 0;
      for (std::size_t i = 0; i < pixel_size; ++i) pixel |= std::uint32_t{in[i]} << (8 * i);
      for (const std::uint32_t mask : header.masks) *out++ = masked_level(pixel, mask);
      uses_alpha = uses_alpha || (pixel & header.masks[3]) != 0;
    }
  });
  // Writers put alpha in the spare bits or leave them 0, and the header does not reliably say which.
  if (!uses_alpha) cv::bitwise_or(pixels, cv::Scalar(0, 0, 0, 255), pixels);
  return pixels;
}

}  // namespace

bool is_bmp(std::string_view head) {
  if (head.size() < kFileHeaderSize + 4 || !head.starts_with("BM")) return false;
  return std::ranges::count(kHeaderSizes, ByteReader(head.substr(kFileHeaderSize), "BMP").number(4)) > 0;
}

Raster decode_bmp(std::string_view bytes, SizeGate& gate) {
  ByteReader file(bytes, "BMP");
  const Header header = read_header(file);
  const cv::Size size = gate.admit(header.width, std::abs(header.height));
  if (header.bits <= 8) {
    const Palette<cv::Vec3b> palette = read_palette(file, header);
    return {.samples = look_up(read_indices(file, header, size), palette)};
  }
  if (header.bits != 24) return {.samples = read_masked(file, header, size)};
  const auto copy = [&](const std::uint8_t* in, std::uint8_t* out) { std::copy_n(in, 3 * size.width, out); };
  return {.samples = read_rows(file, header, size, CV_8UC3, copy)};
}

}  // namespace svmtool
