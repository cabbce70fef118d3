// A whole TIFF picture: one page, or several that are its channels.
#include <algorithm>
#include <charconv>
#include <cstring>
#include <string_view>

#include "image/bands.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/tiff_page.hpp"
#include "image/refusal.hpp"

namespace svmtool {
namespace {

/// The number after `key`; 0 if there is none.
int number_after(std::string_view text, std::string_view key) {
  int number = 0;
  if (const std::size_t at = text.find(key); at != std::string_view::npos)
    std::from_chars(text.data() + at + key.size(), text.data() + text.size(), number);
  return number;
}

/// How many of the first pages are channels, as ImageJ or OME describes them; 0 if neither says.
int declared_channels(std::string_view description) {
  if (description.starts_with("ImageJ=")) return number_after(description, "\nchannels=");
  const bool is_flat = number_after(description, "SizeZ=\"") == 1 && number_after(description, "SizeT=\"") == 1;
  const bool come_first = description.find("DimensionOrder=\"XYC") != std::string_view::npos;
  return is_flat || come_first ? number_after(description, "SizeC=\"") : 0;
}

/// Reads `channels` pages, from the present one on, as the bands of one picture.
Raster read_stack(TiffPage& page, cv::Size size, int channels) {
  Raster stack = page.read({{}, size}, Keep::Codes);
  if (stack.bands.empty()) throw unreadable("TIFF with channels as pages in YCbCr");
  const int each = stack.layers.bands;
  require_few_bands(channels * each, size.width);
  cv::Mat bands(size.height, size.width * channels * each, stack.bands.depth());
  const std::size_t bytes = each * bands.elemSize();
  for (int c = 0; c < channels; ++c) {
    const cv::Mat own = c == 0 ? stack.bands : page.advance() ? page.read({{}, size}, Keep::Codes).bands : cv::Mat();
    if (own.empty()) throw damaged("TIFF", "its pages are not all of one kind");
    for (std::size_t i = 0; i < own.total() / each; ++i)
      std::memcpy(bands.data + (i * channels + c) * bytes, own.data + i * bytes, bytes);
  }
  stack.bands = bands;
  stack.alpha_band = -1;
  stack.layers = {.bands = channels * each, .pages_read = channels};
  return stack;
}

}  // namespace

int count_channels(const TiffPage::Facts& first, int pages, Pages rule) {
  if (rule == Pages::First) return 1;
  const int declared = first.bands == 1 ? declared_channels(first.description) : 0;
  if (declared > 1) return std::min(declared, pages);
  return rule == Pages::Channels ? pages : 1;
}

Raster decode_tiff(std::string_view bytes, SizeGate& gate) { return decode_tiff_page(bytes, gate, 0); }

Raster decode_tiff_page(std::string_view bytes, SizeGate& gate, std::size_t number) {
  TiffPage page(bytes, number);
  const TiffPage::Facts facts = page.facts();
  const int pages = number == 0 ? page.count_pages() : 1;
  const int channels = count_channels(facts, pages, gate.options().pages);
  const Keep keep = kept_of_tiff(gate.options());
  const cv::Size size =
      gate.admit(facts.width, facts.height, channels * facts.depth(channels > 1 || keep != Keep::Colours));
  Raster raster = channels > 1 ? read_stack(page, size, channels) : page.read({{}, size}, keep);
  raster.layers.pages = pages;
  return raster;
}

}  // namespace svmtool
