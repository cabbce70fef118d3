#include "svmtool/report/html/thumbnail.hpp"

#include "svmtool/base/error.hpp"
#include "svmtool/dataset/extraction.hpp"
#include "svmtool/image/encode.hpp"

namespace svmtool {

std::optional<std::string> thumbnail_jpeg(const Dataset& data, std::size_t sample) {
  constexpr int kSide = 160;
  if (!data.space.extractor) return std::nullopt;
  DecodeOptions options = data.space.extractor->decode;
  options.max_side = kSide;
  try {
    const Image image = read_image(data.samples[sample].path, options);
    for (const int quality : {75, 55, 35, 15, 5}) {
      std::string jpeg = encode_jpeg(image.pixels, quality);
      if (jpeg.size() <= kMostThumbnailBytes) return jpeg;
    }
    return std::nullopt;
  } catch (const Error&) {
    // A feature file outlives its images, and a missing picture is no reason to lose the report.
    return std::nullopt;
  }
}

}  // namespace svmtool
