// HEIC and AVIF, through libheif. It applies the container's crop, rotation and mirroring. The EXIF orientation only
// repeats those, so it is not read.
#include <libheif/heif.h>

#include <array>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <span>

#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "platform/library.hpp"

namespace svmtool {
namespace {

/// libheif brings video codecs that are under patents and the GPL. It is loaded on first need, so that the Python wheel
/// can do without them.
const Library& heif() {
  static const Library library("libheif.so.1", "HEIC and AVIF need libheif 1.15 or later, which is not installed",
                               "install it (Debian: libheif1), or convert the picture to JPEG");
  return library;
}

#define SVMTOOL_HEIF(name) SVMTOOL_FUNCTION(heif(), name)

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Whether the file ends inside one of its top-level boxes, each of which starts with its size.
bool ends_inside_a_box(std::string_view bytes) {
  constexpr std::size_t kHeader = 8;
  constexpr std::size_t kLongHeader = 16;
  while (bytes.size() >= kLongHeader) {
    ByteReader box(bytes, "HEIF", std::endian::big);
    std::uint64_t size = box.number(4);
    if (size == 1) {
      box.seek(kHeader);
      size = std::uint64_t{box.number(4)} << 32U;
      size |= box.number(4);
    }
    if (size < kHeader) return false;  // 0 means that the box runs to the end.
    if (size > bytes.size()) return true;
    bytes.remove_prefix(size);
  }
  return !bytes.empty();
}

/// libheif prefers dav1d for AVIF, which reports damage on stderr and cannot be told not to. libaom is silent.
const char* quiet_av1_decoder() {
  std::array<const heif_decoder_descriptor*, 16> decoders{};
  const int count = SVMTOOL_HEIF(heif_get_decoder_descriptors)(heif_compression_AV1, decoders.data(), decoders.size());
  for (const auto* decoder : std::span(decoders).first(count)) {
    const char* id = SVMTOOL_HEIF(heif_decoder_descriptor_get_id_name)(decoder);
    if (id != nullptr && std::string_view(id) == "aom") return id;
  }
  return nullptr;
}

bool is_avif(std::string_view bytes) {
  const auto head = static_cast<int>(bytes.substr(0, 256).size());
  return SVMTOOL_HEIF(heif_has_compatible_brand)(unsigned_bytes(bytes), head, "avif") == 1;
}

/// Throws unless `error` is a success. The file's `bytes` help to tell what is wrong with it.
void check_heif(const heif_error& error, std::string_view bytes) {
  if (error.code == heif_error_Ok) return;
  const std::string format = is_avif(bytes) ? "AVIF" : "HEIF";
  if (error.subcode == heif_suberror_End_of_data || ends_inside_a_box(bytes)) throw cut_off(format);
  if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype ||
      error.code == heif_error_Plugin_loading_error || error.subcode == heif_suberror_Security_limit_exceeded) {
    throw unreadable(format + " (" + error.message + ")");
  }
  // iOS 18 adds a gain map, under the brand "tmap", and shares its auxiliary images in a way that was once forbidden.
  constexpr std::uint32_t kReadsGainMaps = 0x01120000;
  const bool has_gain_map = bytes.substr(0, 256).find("tmap") != std::string_view::npos ||
                            std::string_view(error.message).find("Too many auxiliary") != std::string_view::npos;
  if (has_gain_map && SVMTOOL_HEIF(heif_get_version_number)() < kReadsGainMaps) {
    throw Error(std::string("libheif ") + SVMTOOL_HEIF(heif_get_version)() +
                    " is too old for pictures from iOS 18, which need 1.18",
                "upgrade libheif, or convert the picture to JPEG");
  }
  throw damaged(format, error.message);
}

cv::Mat read_heif_pixels(const heif_image_handle* handle, std::string_view bytes) {
  const Owned<heif_decoding_options> options(SVMTOOL_HEIF(heif_decoding_options_alloc)(),
                                             SVMTOOL_HEIF(heif_decoding_options_free));
  options->convert_hdr_to_8bit = 1;  // Unlike a sensor's counts, 10-bit colour always spans black to white.
  if (is_avif(bytes)) options->decoder_id = quiet_av1_decoder();

  const bool alpha = SVMTOOL_HEIF(heif_image_handle_has_alpha_channel)(handle) != 0;
  heif_image* image = nullptr;
  check_heif(SVMTOOL_HEIF(heif_decode_image)(handle, &image, heif_colorspace_RGB,
                                             alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB,
                                             options.get()),
             bytes);
  const Owned<const heif_image> release(image, SVMTOOL_HEIF(heif_image_release));
  // A tile that cannot be decoded may be left blank, with only a warning.
  heif_error warning{};
  for (int i = 0; SVMTOOL_HEIF(heif_image_get_decoding_warnings)(image, i, &warning, 1) == 1; ++i) {
    if (warning.code == heif_error_Decoder_plugin_error || warning.subcode == heif_suberror_End_of_data)
      check_heif(warning, bytes);
  }

  int stride = 0;
  std::uint8_t* plane = SVMTOOL_HEIF(heif_image_get_plane)(image, heif_channel_interleaved, &stride);
  if (plane == nullptr) throw damaged("HEIF", "it has no colour plane");
  const cv::Mat rgb(SVMTOOL_HEIF(heif_image_get_height)(image, heif_channel_interleaved),
                    SVMTOOL_HEIF(heif_image_get_width)(image, heif_channel_interleaved), alpha ? CV_8UC4 : CV_8UC3,
                    plane, stride);
  cv::Mat bgr;
  cv::cvtColor(rgb, bgr, alpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
  return bgr;
}

}  // namespace

Raster decode_heif(std::string_view bytes, SizeGate& gate) {
  constexpr double kBytesPerPixel = 20;  // The codec's own frames, the planes, and the colours in two orders.
  // A plugin that fails to load shows later, as a codec that is missing.
  [[maybe_unused]] static const heif_error loaded_plugins = SVMTOOL_HEIF(heif_init)(nullptr);
  const Owned<heif_context> file(SVMTOOL_HEIF(heif_context_alloc)(), SVMTOOL_HEIF(heif_context_free));
  SVMTOOL_HEIF(heif_context_set_max_decoding_threads)(file.get(), 0);  // Images are decoded side by side already.
  check_heif(SVMTOOL_HEIF(heif_context_read_from_memory_without_copy)(file.get(), bytes.data(), bytes.size(), nullptr),
             bytes);

  heif_image_handle* primary = nullptr;
  check_heif(SVMTOOL_HEIF(heif_context_get_primary_image_handle)(file.get(), &primary), bytes);
  const Owned<const heif_image_handle> release(primary, SVMTOOL_HEIF(heif_image_handle_release));
  gate.admit(static_cast<std::uint32_t>(SVMTOOL_HEIF(heif_image_handle_get_width)(primary)),
             static_cast<std::uint32_t>(SVMTOOL_HEIF(heif_image_handle_get_height)(primary)), kBytesPerPixel);
  return {.samples = read_heif_pixels(primary, bytes),
          .premultiplied = SVMTOOL_HEIF(heif_image_handle_is_premultiplied_alpha)(primary) != 0};
}

}  // namespace svmtool
