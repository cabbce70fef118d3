// PNG, through libpng.
#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/encode.hpp"
#include "image/intensity.hpp"
#include "image/orientation.hpp"

namespace svmtool {
namespace {

/// Deflate cannot shrink data by more than this.
constexpr std::size_t kBestCompression = 1032;

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Raster read(SizeGate& gate) {
    if (info_ == nullptr) throw std::bad_alloc();
    read_header();
    const cv::Size size =
        gate.admit(png_get_image_width(png_, info_), png_get_image_height(png_, info_), bytes_per_pixel());
    // The first pass of an interlaced image would touch much memory before the lack of data showed.
    if (png_get_rowbytes(png_, info_) * size.height / kBestCompression > rest_.size()) throw cut_off("PNG");
    const cv::Mat samples = read_samples(size, gate.options().keep == Keep::Codes);
    return {.samples = samples, .deep = scale_of_depth(samples.depth()), .orientation = read_orientation()};
  }

 private:
  template <class Calls>
  void run(const Calls& calls) {
    if (!trap_.attempt(calls)) throw ran_out_ ? cut_off("PNG") : damaged("PNG", message_.data());
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& reader = *static_cast<PngReader*>(png_get_error_ptr(png));
    std::snprintf(reader.message_.data(), reader.message_.size(), "%s", message);
    reader.trap_.jump_back();
  }

  static void on_read(png_structp png, png_bytep destination, std::size_t count) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    reader.ran_out_ = count > reader.rest_.size();
    if (reader.ran_out_) reader.trap_.jump_back();
    std::memcpy(destination, reader.rest_.data(), count);
    reader.rest_.remove_prefix(count);
  }

  /// The memory for the samples, for their 8-bit levels if they are deep, and for a copy without alpha if they have it.
  [[nodiscard]] double bytes_per_pixel() const {
    const unsigned type = png_get_color_type(png_, info_);
    const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    const int colours = (type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
    return (colours + (alpha ? 1 : 0)) * (png_get_bit_depth(png_, info_) > 8 ? 3 : 1) + (alpha ? colours : 0);
  }

  void read_header() {
    run([&] {
      png_set_read_fn(png_, this, on_read);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // The gate has the limits, and better messages.
      // Text and colour profiles are of no use here, and may inflate to any size.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("eXIf"), 1);
      png_read_info(png_, info_);
    });
  }

  cv::Mat read_samples(cv::Size size, bool as_codes) {
    int passes = 1;
    run([&] {
      // Unless codes are wanted, palettes, depths below 8 and transparent colours become plain channels.
      as_codes ? png_set_packing(png_) : png_set_expand(png_);
      png_set_bgr(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const int depth = png_get_bit_depth(png_, info_) == 16 ? CV_16U : CV_8U;
    cv::Mat samples(size, CV_MAKETYPE(depth, png_get_channels(png_, info_)));
    run([&] {
      for (int pass = 0; pass < passes; ++pass) {
        for (int y = 0; y < size.height; ++y) png_read_row(png_, samples.ptr(y), nullptr);
      }
    });
    return samples;
  }

  int read_orientation() {
    // EXIF may follow the pixels. They are whole by now, so a fault after them does not matter.
    static_cast<void>(trap_.attempt([&] { png_read_end(png_, info_); }));
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &exif) == 0) return 1;
    return exif_orientation({reinterpret_cast<const char*>(exif), size});
  }

  std::string_view rest_;
  bool ran_out_ = false;
  std::array<char, 256> message_{};
  ErrorTrap trap_;
  png_structp png_;
  png_infop info_;
};

/// libpng's state for writing, and the bytes that it has written.
struct PngWriter {
  ErrorTrap trap;
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &trap, on_error, nullptr);
  png_infop info = png_create_info_struct(png);

  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  static void on_error(png_structp state, png_const_charp /*message*/) {
    static_cast<ErrorTrap*>(png_get_error_ptr(state))->jump_back();
  }

  static void on_write(png_structp state, png_bytep data, std::size_t count) {
    static_cast<PngWriter*>(png_get_io_ptr(state))->bytes.append(reinterpret_cast<const char*>(data), count);
  }
};

}  // namespace

Raster decode_png(std::string_view bytes, SizeGate& gate) { return PngReader(bytes).read(gate); }

// libpng's simplified interface cannot choose run-length coding, which is three times as fast.
std::string encode_png(const cv::Mat& pixels, std::span<const cv::Vec4b> palette) {
  const int type = pixels.type();
  if (type != CV_8UC1 && (!palette.empty() || (type != CV_8UC3 && type != CV_16UC1)))
    throw Error("a PNG is made from 8-bit BGR pixels, or from one channel");
  std::vector<png_color> colours;
  std::vector<png_byte> alphas;
  for (const cv::Vec4b& entry : palette) {
    colours.push_back({entry[0], entry[1], entry[2]});
    alphas.push_back(entry[3]);
  }
  while (!alphas.empty() && alphas.back() == 255) alphas.pop_back();
  const int kind = !palette.empty()         ? PNG_COLOR_TYPE_PALETTE
                   : pixels.channels() == 3 ? PNG_COLOR_TYPE_RGB
                                            : PNG_COLOR_TYPE_GRAY;
  PngWriter writer;
  png_structp png = writer.png;
  png_infop info = writer.info;
  if (info == nullptr) throw std::bad_alloc();
  const bool is_written = writer.trap.attempt([&] {
    png_set_write_fn(png, &writer, PngWriter::on_write, [](png_structp) {});
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, pixels.cols, pixels.rows, 8 * static_cast<int>(pixels.elemSize1()), kind,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!colours.empty()) png_set_PLTE(png, info, colours.data(), static_cast<int>(colours.size()));
    if (!alphas.empty()) png_set_tRNS(png, info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_set_bgr(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    for (int y = 0; y < pixels.rows; ++y) png_write_row(png, pixels.ptr(y));
    png_write_end(png, nullptr);
  });
  if (!is_written) throw Error("cannot encode a PNG of that size");
  return std::move(writer.bytes);
}

std::vector<cv::Vec4b> png_palette(std::string_view bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_imagep)> guard(&image, png_image_free);
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0 ||
      (image.format & PNG_FORMAT_FLAG_COLORMAP) == 0)
    return {};
  image.format = PNG_FORMAT_RGBA_COLORMAP;
  std::vector<png_byte> pixels(PNG_IMAGE_SIZE(image));
  std::vector<cv::Vec4b> palette(256);
  if (png_image_finish_read(&image, nullptr, pixels.data(), 0, palette.data()) == 0) return {};
  palette.resize(image.colormap_entries);
  return palette;
}

}  // namespace svmtool
