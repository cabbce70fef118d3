#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace svmtool {

/// What precedes the EXIF block in a JPEG, and by a common mistake in other formats too.
constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// The orientation, 1 to 8, in an EXIF block with or without its prefix. Broken metadata does not spoil an image:
/// it counts as 1.
int exif_orientation(std::string_view exif);

/// The orientation in the EXIF block of a whole JPEG or PNG `file`, found without decoding it. 1 for any other file.
int embedded_orientation(std::string_view file);

/// `pixels` turned and mirrored as an EXIF or TIFF `orientation` asks.
cv::Mat upright(const cv::Mat& pixels, int orientation);

}  // namespace svmtool
