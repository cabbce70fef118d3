// JPEG, through libjpeg-turbo. Its libjpeg interface is used because that tells one warning from another: some are
// harmless, and others mean that the library is about to make pixels up.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>  // jpeglib.h needs FILE.
#include <cstdlib>
#include <vector>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"
#include "image/encode.hpp"
#include "image/orientation.hpp"

// jerror.h depends on jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace svmtool {
namespace {

/// Encoders write about ten scans. Each costs a pass over the whole image, however few bytes it has.
constexpr int kMaxScans = 100;

/// Takes libjpeg's messages in place of stderr.
struct Messages : jpeg_error_mgr {
  ErrorTrap trap;
  bool ran_out = false;  ///< The file ended without its end marker.

  Messages() : jpeg_error_mgr{} {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr codec) { of(codec).trap.jump_back(); };
    emit_message = on_message;
  }

  static Messages& of(j_common_ptr codec) { return *static_cast<Messages*>(codec->err); }

  static void on_message(j_common_ptr codec, int level) {
    if (level >= 0) return;  // Only a trace.
    Messages& messages = of(codec);
    switch (messages.msg_code) {
      case JWRN_JPEG_EOF:  // If pixels are missing too, another warning follows.
        messages.ran_out = true;
        return;
      case JWRN_ADOBE_XFORM:
      case JWRN_EXTRANEOUS_DATA:
      case JWRN_JFIF_MAJOR:
      case JWRN_NOT_SEQUENTIAL:
        return;
      default:
        messages.trap.jump_back();
    }
  }

  template <class State>
  std::string last(State& codec) const {
    std::array<char, JMSG_LENGTH_MAX> text{};
    format_message(reinterpret_cast<j_common_ptr>(&codec), text.data());
    return text.data();
  }
};

std::vector<JSAMPROW> row_pointers(cv::Mat pixels) {
  std::vector<JSAMPROW> rows(pixels.rows);
  for (int y = 0; y < pixels.rows; ++y) rows[y] = pixels.ptr(y);
  return rows;
}

class JpegReader {
 public:
  JpegReader() { codec_.err = &messages_; }
  ~JpegReader() { jpeg_destroy_decompress(&codec_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  Raster read(std::string_view bytes, SizeGate& gate) {
    run([&] {
      jpeg_create_decompress(&codec_);
      codec_.progress = &progress_;
      jpeg_mem_src(&codec_, unsigned_bytes(bytes), bytes.size());
      jpeg_save_markers(&codec_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&codec_, TRUE);
    });
    if (codec_.data_precision != 8) throw failure();
    const cv::Size size = gate.check(codec_.image_width, codec_.image_height);
    const cv::Size output = choose_output(size, gate.reduced(size));
    const double output_bytes = codec_.output_components == 4 ? 8 : codec_.output_components;
    if (jpeg_has_multiple_scans(&codec_) == 0) {
      gate.hold(output, output_bytes);
    } else {  // The scans are gathered at full size, however small the output.
      gate.hold(size, coefficient_bytes_per_pixel() + output_bytes / (codec_.scale_denom * codec_.scale_denom));
    }
    return {.samples = read_pixels(output), .orientation = orientation(), .full_size = size};
  }

 private:
  template <class Calls>
  void run(const Calls& calls) {
    if (!messages_.trap.attempt(calls)) throw failure();
  }

  Error failure() {
    if (messages_.ran_out) return cut_off("JPEG");
    if (codec_.data_precision > 8) return unreadable(fmt::format("{}-bit JPEG", codec_.data_precision));
    if (messages_.msg_code == JERR_SOF_UNSUPPORTED) return unreadable("lossless or hierarchical JPEG");
    if (codec_.input_scan_number > kMaxScans) return unreadable(fmt::format("JPEG of over {} scans", kMaxScans));
    return damaged("JPEG", messages_.last(codec_));
  }

  /// The memory for the coefficients of all components, some of which may be subsampled.
  [[nodiscard]] double coefficient_bytes_per_pixel() const {
    double blocks = 0;
    for (int c = 0; c < codec_.num_components; ++c)
      blocks += codec_.comp_info[c].h_samp_factor * codec_.comp_info[c].v_samp_factor;
    return sizeof(JCOEF) * blocks / (codec_.max_h_samp_factor * codec_.max_v_samp_factor);
  }

  static void limit_scans(j_common_ptr codec) {
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > kMaxScans) Messages::of(codec).trap.jump_back();
  }

  /// Dropping the high frequencies of each block gives 1/2, 1/4 or 1/8 of the size for less work than the whole.
  cv::Size choose_output(cv::Size size, cv::Size wanted) {
    int divisor = 8;
    while (std::max(size.width, size.height) / divisor < std::max(wanted.width, wanted.height)) divisor /= 2;
    codec_.scale_num = 1;
    codec_.scale_denom = divisor;
    if (codec_.num_components != 1 && codec_.num_components != 3 && codec_.num_components != 4) {
      throw unreadable(fmt::format("JPEG of {} channels", codec_.num_components));
    }
    if (codec_.num_components == 3) codec_.out_color_space = JCS_EXT_BGR;
    run([&] { jpeg_calc_output_dimensions(&codec_); });
    return {static_cast<int>(codec_.output_width), static_cast<int>(codec_.output_height)};
  }

  cv::Mat read_pixels(cv::Size size) {
    cv::Mat pixels(size, CV_8UC(codec_.output_components));
    std::vector<JSAMPROW> rows = row_pointers(pixels);
    run([&] {
      jpeg_start_decompress(&codec_);
      while (codec_.output_scanline < codec_.output_height) {
        jpeg_read_scanlines(&codec_, &rows[codec_.output_scanline], codec_.output_height - codec_.output_scanline);
      }
    });
    if (messages_.ran_out && !is_surely_complete()) throw cut_off("JPEG");
    // CMYK is stored inverted, as Photoshop first did it.
    return pixels.channels() == 4 ? bgr_from_inverted_cmyk(pixels) : pixels;
  }

  /// libjpeg warns of a Huffman scan that stops short, but not of an arithmetic one, nor of scans that never start.
  [[nodiscard]] bool is_surely_complete() const {
    if (codec_.arith_code != 0) return false;
    for (int c = 0; c < codec_.num_components; ++c) {
      if (codec_.comp_info[c].quant_table == nullptr) return false;
      const auto lacks_bits = [](int missing) { return missing != 0; };
      if (codec_.progressive_mode != 0 && std::ranges::any_of(codec_.coef_bits[c], lacks_bits)) return false;
    }
    return true;
  }

  [[nodiscard]] int orientation() const {
    for (const auto* marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (data.starts_with(kExifPrefix)) return exif_orientation(data);
    }
    return 1;
  }

  Messages messages_;
  jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
  jpeg_decompress_struct codec_{};
};

/// A compressor and the buffer that libjpeg allocates for it.
struct JpegWriter {
  Messages messages;
  jpeg_compress_struct codec{.err = &messages};
  unsigned char* bytes = nullptr;
  unsigned long size = 0;

  ~JpegWriter() {
    // Only term_destination updates `bytes` after the buffer has grown.
    if (codec.dest != nullptr) codec.dest->term_destination(&codec);
    jpeg_destroy_compress(&codec);
    std::free(bytes);
  }
};

}  // namespace

Raster decode_jpeg(std::string_view bytes, SizeGate& gate) { return JpegReader().read(bytes, gate); }

std::string encode_jpeg(const cv::Mat& bgr, int quality) {
  if (bgr.type() != CV_8UC3 && bgr.type() != CV_8UC1) throw Error("a JPEG is made from 8-bit BGR or grey pixels");
  std::vector<JSAMPROW> rows = row_pointers(bgr);
  JpegWriter writer;
  jpeg_compress_struct& codec = writer.codec;
  const bool written = writer.messages.trap.attempt([&] {
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &writer.bytes, &writer.size);
    codec.image_width = bgr.cols;
    codec.image_height = bgr.rows;
    codec.input_components = bgr.channels();
    codec.in_color_space = bgr.channels() == 1 ? JCS_GRAYSCALE : JCS_EXT_BGR;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    jpeg_start_compress(&codec, TRUE);
    jpeg_write_scanlines(&codec, rows.data(), codec.image_height);
    jpeg_finish_compress(&codec);
  });
  if (!written) throw Error("cannot encode a JPEG: " + writer.messages.last(codec));
  return {reinterpret_cast<const char*>(writer.bytes), writer.size};
}

}  // namespace svmtool
