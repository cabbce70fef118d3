#include "image/encoders.hpp"

#include <gif_lib.h>
#include <libheif/heif.h>
#include <png.h>
#include <webp/encode.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

// It needs <cstdio> first.
#include <jpeglib.h>

namespace svmtool::test {
namespace {

void append(void* file, const void* bytes, std::size_t size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

cv::Mat converted(const cv::Mat& pixels, cv::ColorConversionCodes code) {
  cv::Mat result;
  cv::cvtColor(pixels, result, code);
  return result;
}

cv::Mat as_bgra(const cv::Mat& pixels) {
  return pixels.channels() == 4 ? pixels : converted(pixels, cv::COLOR_BGR2BGRA);
}

void write_gif_frame(GifFileType* gif, const cv::Mat_<cv::Vec4b>& frame, bool interlaced) {
  std::vector<cv::Vec4b> colours;
  std::vector<GifColorType> palette(256);
  GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
  cv::Mat_<std::uint8_t> indices(frame.size());
  std::transform(frame.begin(), frame.end(), indices.begin(), [&](const cv::Vec4b& colour) {
    const auto index = std::ranges::find(colours, colour) - colours.begin();
    if (index == std::ssize(colours)) colours.push_back(colour);
    palette.at(index) = {colour[2], colour[1], colour[0]};
    if (colour[3] == 0) control.TransparentColor = static_cast<int>(index);
    return static_cast<std::uint8_t>(index);
  });

  GifByteType extension[4];
  EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, static_cast<int>(EGifGCBToExtension(&control, extension)), extension);
  const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = palette.data()};
  EGifPutImageDesc(gif, 0, 0, frame.cols, frame.rows, interlaced, &map);
  using Passes = std::vector<std::pair<int, int>>;
  for (const auto& [first, step] : interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
    for (int y = first; y < frame.rows; y += step) EGifPutLine(gif, indices[y], frame.cols);
  }
}

void check(const heif_error& error) {
  if (error.code != heif_error_Ok) throw std::runtime_error(error.message);
}

heif_image* as_heif_image(const cv::Mat& pixels) {
  constexpr heif_channel kChannels[] = {heif_channel_B, heif_channel_G, heif_channel_R, heif_channel_Alpha};
  heif_image* image = nullptr;
  check(heif_image_create(pixels.cols, pixels.rows, heif_colorspace_RGB, heif_chroma_444, &image));
  for (int c = 0; c < pixels.channels(); ++c) {
    check(heif_image_add_plane(image, kChannels[c], pixels.cols, pixels.rows, pixels.depth() == CV_16U ? 12 : 8));
    int stride = 0;
    std::uint8_t* plane = heif_image_get_plane(image, kChannels[c], &stride);
    cv::extractChannel(pixels, cv::Mat(pixels.size(), pixels.depth(), plane, stride), c);
  }
  return image;
}

}  // namespace

std::string little_endian(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string exif_block(int orientation) {
  const std::string entry =
      little_endian(0x112, 2) + little_endian(3, 2) + little_endian(1, 4) + little_endian(orientation, 4);
  return "II" + little_endian(42, 2) + little_endian(8, 4) + little_endian(1, 2) + entry + little_endian(0, 4);
}

std::string encode_png(const cv::Mat& pixels, const PngOptions& options) {
  constexpr int kTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto write = [](png_structp to, png_bytep bytes, std::size_t size) { append(png_get_io_ptr(to), bytes, size); };
  png_set_write_fn(png, &file, write, [](png_structp) {});
  png_set_IHDR(png, info, pixels.cols, pixels.rows, pixels.depth() == CV_16U ? 16 : 8, kTypes[pixels.channels() - 1],
               options.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
  png_write_info(png, info);
  png_set_bgr(png);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
    for (int y = 0; y < pixels.rows; ++y) png_write_row(png, pixels.ptr(y));
  }
  if (options.orientation != 1) {
    const std::string exif = exif_block(options.orientation);
    png_write_chunk(png, reinterpret_cast<png_const_bytep>("eXIf"), reinterpret_cast<png_const_bytep>(exif.data()),
                    exif.size());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string encode_jpeg(const cv::Mat& pixels, const JpegOptions& options) {
  constexpr J_COLOR_SPACE kSpaces[] = {JCS_GRAYSCALE, JCS_UNKNOWN, JCS_EXT_BGR, JCS_CMYK};
  jpeg_error_mgr errors{};
  jpeg_compress_struct codec{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&codec);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&codec, &bytes, &size);
  codec.image_width = pixels.cols;
  codec.image_height = pixels.rows;
  codec.input_components = pixels.channels();
  codec.in_color_space = kSpaces[pixels.channels() - 1];
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 95, TRUE);
  if (options.ycck) jpeg_set_colorspace(&codec, JCS_YCCK);
  if (options.progressive) jpeg_simple_progression(&codec);
  codec.arith_code = options.arithmetic ? TRUE : FALSE;
  jpeg_start_compress(&codec, TRUE);
  if (options.orientation != 1) {
    const std::string exif = std::string("Exif\0\0", 6) + exif_block(options.orientation);
    jpeg_write_marker(&codec, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()),
                      static_cast<unsigned>(exif.size()));
  }
  for (int y = 0; y < pixels.rows; ++y) {
    auto* row = const_cast<JSAMPROW>(pixels.ptr(y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  std::free(bytes);
  return file;
}

std::string encode_webp(const cv::Mat& pixels, int orientation) {
  const cv::Mat bgra = as_bgra(pixels);
  std::uint8_t* bytes = nullptr;
  const std::size_t size = WebPEncodeLosslessBGRA(bgra.data, bgra.cols, bgra.rows, static_cast<int>(bgra.step), &bytes);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  WebPFree(bytes);
  if (orientation == 1) return file;

  const auto chunk = [](const char* name, const std::string& data) {
    return name + little_endian(data.size(), 4) + data;
  };
  const std::string has_exif = little_endian(8, 4);
  const std::string header =
      chunk("VP8X", has_exif + little_endian(bgra.cols - 1, 3) + little_endian(bgra.rows - 1, 3));
  return chunk("RIFF", "WEBP" + header + file.substr(12) + chunk("EXIF", exif_block(orientation)));
}

std::string encode_gif(const std::vector<cv::Mat>& frames, bool interlaced) {
  std::string file;
  const auto write = [](GifFileType* to, const GifByteType* bytes, int size) {
    append(to->UserData, bytes, size);
    return size;
  };
  GifFileType* gif = EGifOpen(&file, write, nullptr);
  EGifSetGifVersion(gif, true);
  EGifPutScreenDesc(gif, frames[0].cols, frames[0].rows, 8, 0, nullptr);
  for (const cv::Mat& frame : frames) write_gif_frame(gif, as_bgra(frame), interlaced);
  EGifCloseFile(gif, nullptr);
  return file;
}

std::string encode_heif(const cv::Mat& pixels, HeifCodec codec, int orientation) {
  static const heif_error started = heif_init(nullptr);
  check(started);
  const auto format = codec == HeifCodec::kAv1 ? heif_compression_AV1 : heif_compression_HEVC;
  if (heif_have_encoder_for_format(format) == 0) return "";
  heif_context* context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  check(heif_context_get_encoder_for_format(context, format, &encoder));
  heif_encoder_set_lossy_quality(encoder, 95);
  heif_encoding_options* options = heif_encoding_options_alloc();
  options->image_orientation = static_cast<heif_orientation>(orientation);
  heif_image* image = as_heif_image(pixels);
  heif_image_handle* handle = nullptr;
  check(heif_context_encode_image(context, image, encoder, options, &handle));
  // Phones record the orientation both ways.
  const std::string exif = exif_block(orientation);
  check(heif_context_add_exif_metadata(context, handle, exif.data(), static_cast<int>(exif.size())));

  std::string file;
  heif_writer writer{1, [](heif_context*, const void* bytes, std::size_t size, void* to) {
                       append(to, bytes, size);
                       return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                     }};
  check(heif_context_write(context, &writer, &file));
  heif_image_handle_release(handle);
  heif_image_release(image);
  heif_encoding_options_free(options);
  heif_encoder_release(encoder);
  heif_context_free(context);
  return file;
}

std::string bmp_header(int width, int height, int bits, int compression, int table_size) {
  return "BM" + std::string(8, '\0') + little_endian(54 + table_size, 4) + little_endian(40, 4) +
         little_endian(width, 4) + little_endian(height, 4) + little_endian(1, 2) + little_endian(bits, 2) +
         little_endian(compression, 4) + std::string(20, '\0');
}

std::string encode_bmp(const cv::Mat& pixels) {
  std::string file = bmp_header(pixels.cols, pixels.rows, 8 * pixels.channels());
  const std::size_t row_size = pixels.cols * pixels.elemSize();
  for (int y = pixels.rows - 1; y >= 0; --y) {
    append(&file, pixels.ptr(y), row_size);
    file.append((4 - row_size % 4) % 4, '\0');
  }
  return file;
}

std::string encode_pnm(const cv::Mat& pixels) {
  const bool grey = pixels.channels() == 1;
  const cv::Mat samples = grey ? pixels.clone() : converted(pixels, cv::COLOR_BGR2RGB);
  std::string file = (grey ? "P5\n" : "P6\n") + std::to_string(pixels.cols) + " " + std::to_string(pixels.rows);
  file += "\n255\n";
  append(&file, samples.data, samples.total() * samples.elemSize());
  return file;
}

}  // namespace svmtool::test

/// LeakSanitizer asks for this. The x265 encoder, which only the tests use, leaks its parameters.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {  // NOLINT(*-identifier-naming)
  return "leak:libx265";
}
