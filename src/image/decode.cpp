#include "image/decode.hpp"

#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/parallel.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"
#include "image/intensity.hpp"
#include "image/orientation.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// Each step is free unless the image needs it. Turning and the spread of grey to BGR wait until the image is small.
Image develop(Raster raster, const SizeGate& gate, const IntensityRanges& ranges) {
  const IntensityRanges seen = convert_to_levels(raster, ranges);
  cv::Mat& pixels = raster.samples;
  if (raster.inverted) cv::bitwise_xor(pixels, raster.has_alpha() ? cv::Scalar(255, 0) : cv::Scalar(255), pixels);
  if (raster.has_alpha()) pixels = over_white(pixels, raster.premultiplied);

  cv::Size full_size = raster.full_size.empty() ? pixels.size() : raster.full_size;
  const cv::Size size = gate.reduced(full_size);
  if (size != pixels.size()) cv::resize(pixels, pixels, size, 0, 0, cv::INTER_AREA);
  pixels = upright(pixels, raster.orientation);
  if (pixels.channels() == 1) cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
  if (raster.orientation >= 5 && raster.orientation <= 8) std::swap(full_size.width, full_size.height);
  return {pixels, seen, full_size};
}

/// Develops the Raster that `unpack(gate)` returns.
template <class Unpack>
Image load(const DecodeOptions& options, std::size_t file_bytes, const Unpack& unpack) {
  if (options.max_side < 1) throw UsageError("the longest side of an image must be at least 1 pixel");
  try {
    // A thread that waits inside one of OpenCV's loops must not pick up another image: were both huge, it would
    // wait at the gate for itself.
    Image image;
    isolated([&] {
      SizeGate gate(options, file_bytes);
      image = develop(unpack(gate), gate, options.ranges);
    });
    return image;
  } catch (const cv::Exception& exception) {
    if (exception.code != cv::Error::StsNoMem) throw;
    throw Error("there is not enough memory to decode the image", "reduce the image");
  }
}

}  // namespace

Image decode_image(std::string_view bytes, const DecodeOptions& options, std::size_t frame) {
  const Codec codec = codec_for(bytes);
  if (frame > 0 && codec != decode_tiff) throw Error("frames after the first can be read only from TIFF files");
  return load(options, bytes.size(),
              [&](SizeGate& gate) { return frame > 0 ? decode_tiff_page(bytes, gate, frame) : codec(bytes, gate); });
}

Image image_from_pixels(const cv::Mat& pixels, const DecodeOptions& options) {
  if (pixels.dims > 2 || pixels.channels() > 4) throw Error("an image must have 2 dimensions and 1 to 4 channels");
  Image image = load(options, 0, [&](SizeGate& gate) {
    gate.admit(pixels.cols, pixels.rows);
    return Raster{.samples = pixels, .deep = scale_of_depth(pixels.depth())};
  });
  // The caller may reuse its buffer, which need not be continuous either.
  if (image.pixels.data == pixels.data) image.pixels = pixels.clone();
  return image;
}

}  // namespace svmtool
