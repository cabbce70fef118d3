// Writing PNG, through libpng. Its simple interface cannot choose run-length coding, which is three times as fast.
#include <png.h>
#include <zlib.h>

#include <bit>
#include <new>
#include <string>
#include <vector>

#include "image/codecs/codecs.hpp"
#include "image/encode.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

class PngWriter {
 public:
  PngWriter()
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, this, on_error, nullptr)),
        info_(png_create_info_struct(png_)) {}
  ~PngWriter() { png_destroy_write_struct(&png_, &info_); }
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;

  std::string write(const cv::Mat& pixels, std::span<const cv::Vec4b> palette) {
    if (info_ == nullptr) throw std::bad_alloc();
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
    const bool is_written = trap_.attempt([&] {
      png_set_write_fn(png_, this, on_write, [](png_structp) {});
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_set_IHDR(png_, info_, pixels.cols, pixels.rows, 8 * static_cast<int>(pixels.elemSize1()), kind,
                   PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
      if (!colours.empty()) png_set_PLTE(png_, info_, colours.data(), static_cast<int>(colours.size()));
      if (!alphas.empty()) png_set_tRNS(png_, info_, alphas.data(), static_cast<int>(alphas.size()), nullptr);
      png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
      png_set_compression_strategy(png_, Z_RLE);
      png_write_info(png_, info_);
      png_set_bgr(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      for (int y = 0; y < pixels.rows; ++y) png_write_row(png_, pixels.ptr(y));
      png_write_end(png_, nullptr);
    });
    if (!is_written) throw Error("cannot encode a PNG of that size");
    return std::move(bytes_);
  }

 private:
  static void on_error(png_structp png, png_const_charp /*message*/) {
    static_cast<PngWriter*>(png_get_error_ptr(png))->trap_.spring();
  }

  static void on_write(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<PngWriter*>(png_get_io_ptr(png))->bytes_.append(reinterpret_cast<const char*>(bytes), count);
  }

  ErrorTrap trap_;
  std::string bytes_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

std::string encode_png(const cv::Mat& pixels, std::span<const cv::Vec4b> palette) {
  const int type = pixels.type();
  if (type != CV_8UC1 && (!palette.empty() || (type != CV_8UC3 && type != CV_16UC1)))
    throw Error("a PNG is made from 8-bit BGR pixels, or from one channel");
  return PngWriter().write(pixels, palette);
}

}  // namespace svmtool
