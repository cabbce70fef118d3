// A whole TIFF image: one page, or several that are its channels.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/indices.hpp"
#include "image/bands.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/tiff_image.hpp"
#include "image/codecs/tiff_page.hpp"

namespace svmtool {
namespace {

/// Reads the directories of `image` as the bands of one raster. `page` is at the earliest, and only moves forward.
Raster read_stack(TiffPage& page, cv::Size size, const TiffImage& image) {
  const TiffPage::Facts first = page.facts();
  Raster stack = page.read({{}, size}, Keep::Codes);
  if (stack.bands.empty()) throw unreadable("TIFF with channels as pages in YCbCr");
  const auto channels = static_cast<int>(image.directories.size());
  const int each = stack.layers.bands;
  require_few_bands(channels * each, size.width);
  cv::Mat bands(size.height, size.width * channels * each, stack.bands.depth());
  const std::size_t bytes = each * bands.elemSize();
  const auto read_alike = [&](std::size_t directory) {
    if (!page.advance_to(directory)) throw damaged("TIFF", "it has fewer pages than its description says");
    const TiffPage::Facts facts = page.facts();
    const bool fits = facts.width == first.width && facts.height == first.height && facts.bands == first.bands;
    cv::Mat values = fits ? page.read({{}, size}, Keep::Codes).bands : cv::Mat();
    if (values.empty() || values.type() != bands.type()) throw damaged("TIFF", "its pages are not all of one kind");
    return values;
  };
  Indices order = all_indices(image.directories.size());
  std::ranges::sort(order, {}, [&](std::size_t c) { return image.directories[c]; });
  for (const std::size_t c : order) {
    const cv::Mat own = c == order.front() ? stack.bands : read_alike(image.directories[c]);
    for (std::size_t i = 0; i < own.total() / each; ++i)
      std::memcpy(bands.data + (i * channels + c) * bytes, own.data + i * bytes, bytes);
  }
  stack.bands = bands;
  stack.alpha_band = -1;
  stack.layers = {.bands = channels * each, .pages_read = channels};
  stack.meanings = image.channels;
  return stack;
}

}  // namespace

Raster decode_tiff(std::string_view bytes, SizeGate& gate) { return decode_tiff_page(bytes, gate, 0); }

Raster decode_tiff_page(std::string_view bytes, SizeGate& gate, std::size_t number) {
  TiffPage page(bytes, number);
  const TiffImage image = number == 0 ? find_image(page, gate.options()) : TiffImage();
  const TiffPage::Facts facts = page.facts();
  const auto channels = static_cast<int>(image.directories.size());
  const Keep keep = kept_of_tiff(gate.options());
  const cv::Size size =
      gate.admit(facts.width, facts.height, channels * facts.bytes_per_pixel(channels > 1 || keep != Keep::Colours));
  Raster raster = channels > 1 ? read_stack(page, size, image) : page.read({{}, size}, keep);
  raster.layers.pages = image.pages;
  return raster;
}

}  // namespace svmtool
