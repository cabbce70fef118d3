// The Netpbm family: bitmaps (P1, P4), grey maps (P2, P5) and pixel maps (P3, P6), as text or binary, and the float
// maps Pf and PF.
#include <algorithm>
#include <bit>
#include <charconv>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"
#include "image/format.hpp"
#include "image/intensity.hpp"

namespace svmtool {
namespace {

/// What the second byte of the file says.
struct Variant {
  char code;

  [[nodiscard]] bool is_float() const { return code == 'f' || code == 'F'; }
  [[nodiscard]] bool is_known() const { return (code >= '1' && code <= '6') || is_float(); }
  [[nodiscard]] bool is_text() const { return code <= '3'; }
  [[nodiscard]] bool is_bitmap() const { return code == '1' || code == '4'; }
  [[nodiscard]] int channels() const { return code == '3' || code == '6' || code == 'F' ? 3 : 1; }
};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

void skip_comment(ByteReader& file) {
  const std::string_view rest = file.rest();
  if (rest.starts_with('#')) file.take(std::min(rest.find_first_of("\r\n"), rest.size()));
}

/// The next word of at most `limit` characters, past spaces and comments. Empty at the end of the file.
std::string_view next_word(ByteReader& file, std::size_t limit = 32) {
  for (skip_comment(file); !file.rest().empty() && is_space(file.rest()[0]); skip_comment(file)) file.take(1);
  const std::string_view rest = file.rest().substr(0, limit);
  return file.take(std::ranges::find_if(rest, [](char c) { return is_space(c) || c == '#'; }) - rest.begin());
}

std::uint32_t next_number(ByteReader& file, std::size_t limit = 32) {
  const std::string_view word = next_word(file, limit);
  if (word.empty()) throw cut_off("PNM");
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw damaged("PNM", in_quotes(word) + " stands where a number should");
  }
  return number;
}

/// Exactly one white-space character ends the header: the next byte is a sample, whatever it looks like.
void end_header(ByteReader& file) {
  skip_comment(file);
  file.take(1);
}

/// An image of successive `next()` values, which come in the order red, green, blue.
template <class Sample, class Next>
cv::Mat read_samples(cv::Size size, int channels, const Next& next) {
  cv::Mat samples(size, CV_MAKETYPE(cv::DataType<Sample>::depth, channels));
  auto* pixel = samples.ptr<Sample>();
  for (std::size_t left = samples.total(); left > 0; --left, pixel += channels) {
    for (int c = channels - 1; c >= 0; --c) pixel[c] = static_cast<Sample>(next());
  }
  return samples;
}

/// In a bitmap, 1 is black.
Raster read_bitmap(ByteReader& file, Variant variant, cv::Size size) {
  if (variant.is_text()) {
    file.require(static_cast<std::uint64_t>(size.width) * size.height);
    return {.samples = read_samples<std::uint8_t>(size, 1, [&] { return next_number(file, 1) == 0 ? 255 : 0; })};
  }
  end_header(file);
  const std::uint64_t stride = (size.width + 7) / 8;
  file.require(stride * size.height);
  cv::Mat_<std::uint8_t> levels(size);
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* row = unsigned_bytes(file.take(stride));
    for (int x = 0; x < size.width; ++x) levels(y, x) = packed_number(row, x, 1) == 0 ? 255 : 0;
  }
  return {.samples = levels};
}

Raster read_integers(ByteReader& file, Variant variant, cv::Size size) {
  const std::uint32_t largest = next_number(file);
  if (largest == 0 || largest > 65535) throw damaged("PNM", "its largest value is not from 1 to 65535");
  end_header(file);
  const std::size_t sample_size = largest > 255 ? 2 : 1;
  const int channels = variant.channels();
  file.require(static_cast<std::uint64_t>(size.width) * size.height * channels * (variant.is_text() ? 1 : sample_size));

  const auto next = [&] {
    const std::uint32_t value = variant.is_text() ? next_number(file) : file.number(sample_size);
    if (value > largest) throw damaged("PNM", "a sample is above the largest value that it declares");
    return value;
  };
  if (largest > 255) {
    return {.samples = read_samples<std::uint16_t>(size, channels, next),
            .deep = DeepScale{.full = {0, static_cast<double>(largest)}}};
  }
  Palette<std::uint8_t> levels{};
  for (std::uint32_t value = 0; value <= largest; ++value) levels[value] = as_level(value, largest);
  return {.samples = read_samples<std::uint8_t>(size, channels, [&] { return levels[next()]; })};
}

/// The sign of the scale gives the byte order, and the bottom row comes first.
Raster read_floats(ByteReader& file, Variant variant, cv::Size size) {
  constexpr int kBottomUp = 4;
  const std::optional<double> scale = parse_number(next_word(file));
  end_header(file);
  if (!scale) throw damaged("PNM", "its scale is not a number");
  ByteReader data(file.rest(), "PNM", *scale < 0 ? std::endian::little : std::endian::big);
  data.require(sizeof(float) * size.width * size.height * variant.channels());
  const auto next = [&] { return std::bit_cast<float>(data.number(sizeof(float))); };
  return {.samples = read_samples<float>(size, variant.channels(), next),
          .deep = scale_of_depth(CV_32F),
          .orientation = kBottomUp};
}

}  // namespace

bool is_pnm(std::string_view head) {
  if (head.size() < 3 || head[0] != 'P' || !Variant{head[1]}.is_known() || !is_space(head[2])) return false;
  const Variant variant{head[1]};
  ByteReader file(head.substr(2), "PNM");
  // The width, the height, and then the largest value, the scale or the first pixels.
  for (int field = 0; field < (variant.code == '4' ? 2 : 3); ++field) {
    const std::string_view word = next_word(file);
    // A comment may outlast the head. Writers start one on a line of its own.
    if (word.empty()) return field >= 2 || (head.size() >= kSignatureBytes && head[2] != ' ');
    const char* allowed = "0123456789";
    if (field == 2 && variant.is_bitmap()) allowed = "01";
    if (field == 2 && variant.is_float()) allowed = "0123456789+-.e";
    if (word.find_first_not_of(allowed) != std::string_view::npos) return false;
  }
  return true;
}

Raster decode_pnm(std::string_view bytes, SizeGate& gate) {
  ByteReader file(bytes, "PNM", std::endian::big);
  const Variant variant{file.take(2)[1]};
  const std::uint32_t width = next_number(file);
  const cv::Size size = gate.admit(width, next_number(file), variant.is_float() ? 28 : 12);
  if (variant.is_bitmap()) return read_bitmap(file, variant, size);
  return variant.is_float() ? read_floats(file, variant, size) : read_integers(file, variant, size);
}

}  // namespace svmtool
