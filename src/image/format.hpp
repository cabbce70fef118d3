#pragma once

#include <string_view>

#include "platform/files.hpp"

namespace svmtool {

/// How much of a file `has_image_signature` looks at.
constexpr std::size_t kSignatureBytes = 64;

/// Whether a file that starts with `head` is an image, even of a kind that cannot be decoded.
bool has_image_signature(std::string_view head);

/// "JPEG", "PNG" and so on, for a file that starts with `head`. Empty if it is no image.
std::string_view format_name(std::string_view head);

/// Whether `file` starts with one of TIFF's two byte-order marks.
bool starts_as_tiff(const InputFile& file);

/// Whether `file_name` ends like an image's, in any letter case, even of a kind that cannot be decoded.
bool has_image_extension(std::string_view file_name);

/// Whether `file_name` ends like a video's, in any letter case.
bool has_video_extension(std::string_view file_name);

}  // namespace svmtool
