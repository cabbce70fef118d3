#include "image/format.hpp"

#include <algorithm>
#include <string>

#include "base/tokens.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view name;
  std::string_view magic;                            ///< The first bytes of a file; '?' stands for any.
  Codec codec = nullptr;                             ///< Null if the format is recognised but not decoded.
  bool (*confirm)(std::string_view head) = nullptr;  ///< A further test, where the magic is too weak.
};

/// Videos share HEIF's container. The brands in its first box tell them apart.
bool has_image_brand(std::string_view head) {
  constexpr std::string_view kBrands[] = {"heic", "heix", "heim", "heis", "hevc", "mif1", "msf1", "avif", "avis"};
  const std::string_view box = head.substr(0, static_cast<unsigned char>(head[3]));
  return std::ranges::any_of(kBrands, [&](std::string_view brand) { return box.find(brand) != box.npos; });
}

/// The first row that matches wins.
constexpr Format kFormats[] = {
    {"JPEG", "\xFF\xD8\xFF", decode_jpeg},
    {"PNG", "\x89PNG\r\n\x1A\n", decode_png},
    {"Canon raw", "II*\0\x10\0\0\0CR"sv},
    {"TIFF", "II*\0"sv, decode_tiff},
    {"TIFF", "MM\0*"sv, decode_tiff},
    {"BigTIFF", "II+\0"sv, decode_tiff},
    {"BigTIFF", "MM\0+"sv, decode_tiff},
    {"WebP", "RIFF????WEBP", decode_webp},
    {"GIF", "GIF87a", decode_gif},
    {"GIF", "GIF89a", decode_gif},
    {"HEIF", "\0\0\0?ftyp"sv, decode_heif, has_image_brand},
    {"BMP", "BM", decode_bmp, is_bmp},
    {"PNM", "P", decode_pnm, is_pnm},
    {"PAM", "P7\nWIDTH "},
    {"Canon raw", "\0\0\0?ftypcrx "sv},
    {"Fujifilm raw", "FUJIFILMCCD-RAW"},
    {"Olympus raw", "IIRO\x08\0"sv},
    {"Panasonic raw", "IIU\0"sv},
    {"JPEG 2000", "\0\0\0\x0CjP  "sv},
    {"JPEG 2000", "\xFF\x4F\xFF\x51"},
    {"JPEG XL", "\0\0\0\x0CJXL "sv},
    {"JPEG XL", "\xFF\x0A"},
    {"JPEG XR", "II\xBC\x01"},
    {"OpenEXR", "v/1\x01"},
    {"Photoshop", "8BPS\0"sv},
    {"Radiance HDR", "#?RADIANCE\n"},
    {"FITS", "SIMPLE  =                    T"},
};

constexpr std::string_view kExtensions[] = {"apng", "arw", "avif", "bmp",  "cr2", "cr3", "dcm",  "dib",  "dng", "exr",
                                            "fits", "gif", "heic", "heif", "hif", "j2k", "jfif", "jp2",  "jpe", "jpeg",
                                            "jpg",  "jxl", "jxr",  "nef",  "orf", "pam", "pbm",  "pfm",  "pgm", "png",
                                            "pnm",  "ppm", "psd",  "raf",  "rw2", "tga", "tif",  "tiff", "webp"};

const Format* find_format(std::string_view bytes) {
  const auto fits = [](char wanted, char found) { return wanted == '?' || wanted == found; };
  for (const Format& format : kFormats) {
    if (!std::ranges::equal(format.magic, bytes.substr(0, format.magic.size()), fits)) continue;
    if (format.confirm == nullptr || format.confirm(bytes)) return &format;
  }
  return nullptr;
}

/// Why a file with no image's signature is refused.
Error not_an_image(std::string_view bytes) {
  if (bytes.empty()) return Error("the file is empty", "copy or download it again");
  const std::string head = lower_case(bytes.substr(0, 1024));
  const auto has = [&](std::string_view text) { return head.find(text) != std::string::npos; };
  if (has("<!doctype html") || has("<html") || has("<head") || has("<body")) {
    return Error("a web page, not an image", "download the picture itself, and not the page that shows it");
  }
  if (head.starts_with("version https://git-lfs")) return Error("a Git LFS pointer, not an image", "run git lfs pull");
  if (head.starts_with("%pdf-")) return unreadable("PDF");
  if (has("<svg")) return unreadable("SVG");
  if (head.size() > 132 && head.substr(128, 4) == "dicm") return unreadable("DICOM");
  return Error("not an image in a format that svmtool reads", "use JPEG, PNG, TIFF, WebP, BMP, PNM, GIF, HEIC or AVIF");
}

std::string ending_of(std::string_view file_name) {
  const std::size_t dot = file_name.rfind('.');
  return dot == std::string_view::npos ? "" : lower_case(file_name.substr(dot + 1));
}

}  // namespace

Codec codec_for(std::string_view bytes) {
  const Format* format = find_format(bytes);
  if (format == nullptr) throw not_an_image(bytes);
  if (format->codec == nullptr) throw unreadable(format->name);
  return format->codec;
}

bool has_image_signature(std::string_view head) { return find_format(head.substr(0, kSignatureBytes)) != nullptr; }

std::string_view format_name(std::string_view head) {
  const Format* format = find_format(head);
  return format == nullptr ? "" : format->name;
}

bool starts_as_tiff(const InputFile& file) {
  const std::string head = file.read_up_to(0, 2);
  return head == "II" || head == "MM";
}

bool has_image_extension(std::string_view file_name) {
  return std::ranges::count(kExtensions, ending_of(file_name)) > 0;
}

bool has_video_extension(std::string_view file_name) {
  constexpr std::array kVideos{"3gp",  "asf", "avi", "flv", "m2ts", "m4v", "mkv",  "mov", "mp4",
                               "mpeg", "mpg", "mts", "mxf", "ogv",  "ts",  "webm", "wmv"};
  return std::ranges::count(kVideos, ending_of(file_name)) > 0;
}

}  // namespace svmtool
