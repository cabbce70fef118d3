#include "image/decode.hpp"

#include <climits>
#include <cstring>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <type_traits>
#include <utility>

#include "base/parallel.hpp"
#include "image/bands.hpp"
#include "image/codecs/codecs.hpp"
#include "image/colour.hpp"
#include "image/intensity.hpp"
#include "image/orientation.hpp"
#include "svmtool/error.hpp"

namespace svmtool {
namespace {

/// `upright` for bands. OpenCV can turn only a few channels, so this turns the pixels' indices and gathers by them.
cv::Mat upright_bands(const cv::Mat& bands, int count, int orientation) {
  if (bands.empty() || orientation < 2 || orientation > 8) return bands;
  cv::Mat_<int> places(bands.rows, bands.cols / count);
  std::iota(places.begin(), places.end(), 0);
  places = upright(places, orientation);
  cv::Mat turned(places.rows, places.cols * count, bands.type());
  const std::size_t bytes = count * bands.elemSize();
  for (std::size_t i = 0; i < places.total(); ++i)
    std::memcpy(turned.data + i * bytes, bands.data + places[0][i] * bytes, bytes);
  return turned;
}

/// Makes 8-bit BGR of any raster. Turning it and expanding grey to BGR come last, when the image is small.
Image develop(Raster raster, const SizeGate& gate) {
  if (!raster.missing.empty()) fill_no_data(raster.samples, raster.missing);
  const IntensityRanges seen = convert_to_levels(raster, gate.options().ranges);
  cv::Mat& pixels = raster.samples;
  if (raster.inverted) cv::bitwise_xor(pixels, raster.has_alpha() ? cv::Scalar(255, 0) : cv::Scalar(255), pixels);
  if (raster.has_alpha()) pixels = over_white(pixels, raster.premultiplied);

  cv::Size full_size = raster.full_size.empty() ? pixels.size() : raster.full_size;
  const cv::Size size = gate.reduced(full_size);
  if (size != pixels.size()) cv::resize(pixels, pixels, size, 0, 0, cv::INTER_AREA);
  pixels = upright(pixels, raster.orientation);
  if (pixels.channels() == 1) cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
  if (raster.orientation >= 5 && raster.orientation <= 8) std::swap(full_size.width, full_size.height);
  return {pixels, seen, full_size, upright_bands(raster.bands, raster.layers.bands, raster.orientation), raster.layers};
}

/// Returns `work(gate)` for a new SizeGate, and turns OpenCV's lack of memory into an Error.
template <class Work>
auto through_gate(const DecodeOptions& options, std::size_t file_bytes, const Work& work) {
  if (options.max_side < 1) throw UsageError("the longest side of an image must be at least 1 pixel");
  try {
    // A thread that waits inside one of OpenCV's loops must not pick up another image: were both huge, it would
    // wait at the gate for itself.
    std::invoke_result_t<Work, SizeGate&> result;
    isolated([&] {
      SizeGate gate(options, file_bytes);
      result = work(gate);
    });
    return result;
  } catch (const cv::Exception& exception) {
    if (exception.code != cv::Error::StsNoMem) throw;
    throw Error("there is not enough memory to decode the image", "reduce the image");
  }
}

Image arrange_and_develop(Raster raster, const SizeGate& gate) {
  arrange_bands(raster, gate.options());
  return develop(std::move(raster), gate);
}

Raster unpack(std::string_view bytes, SizeGate& gate, std::size_t frame) {
  const Codec codec = codec_for(bytes);
  if (frame > 0 && codec != decode_tiff) throw Error("frames after the first can be read only from TIFF files");
  return frame > 0 ? decode_tiff_page(bytes, gate, frame) : codec(bytes, gate);
}

}  // namespace

Image decode_image(std::string_view bytes, const DecodeOptions& options, std::size_t frame) {
  return through_gate(options, bytes.size(),
                      [&](SizeGate& gate) { return arrange_and_develop(unpack(bytes, gate, frame), gate); });
}

Raster unpack_image(std::string_view bytes, const DecodeOptions& options, std::size_t frame) {
  DecodeOptions unreduced = options;
  unreduced.max_side = INT_MAX;
  return through_gate(unreduced, bytes.size(), [&](SizeGate& gate) {
    Raster raster = unpack(bytes, gate, frame);
    const int orientation = std::exchange(raster.orientation, 1);
    raster.applied_orientation = orientation;
    raster.samples = upright(raster.samples, orientation);
    if (!raster.missing.empty()) raster.missing = upright(raster.missing, orientation);
    raster.bands = upright_bands(raster.bands, raster.layers.bands, orientation);
    raster.full_size = {};
    return raster;
  });
}

Image develop_image(Raster raster, const DecodeOptions& options) {
  return through_gate(options, 0, [&](SizeGate& gate) { return develop(std::move(raster), gate); });
}

Image image_from_pixels(const cv::Mat& pixels, const DecodeOptions& options) {
  if (pixels.dims > 2 || pixels.channels() > 4) throw Error("an image must have 2 dimensions and 1 to 4 channels");
  Image image = through_gate(options, 0, [&](SizeGate& gate) {
    gate.admit(pixels.cols, pixels.rows);
    return arrange_and_develop({.samples = pixels, .deep = scale_of_depth(pixels.depth())}, gate);
  });
  // The caller may reuse its buffer, which need not be continuous either.
  if (image.pixels.data == pixels.data) image.pixels = pixels.clone();
  return image;
}

}  // namespace svmtool
