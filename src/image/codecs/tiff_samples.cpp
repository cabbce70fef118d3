#include "image/codecs/tiff_samples.hpp"

#include <fmt/core.h>

#include <cstring>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "image/bands.hpp"
#include "image/byte_reader.hpp"
#include "image/colour.hpp"
#include "image/intensity.hpp"

namespace svmtool {
namespace {

using Model = TiffLayout::Model;
using Number = TiffLayout::Number;

/// The OpenCV depth that holds a sample. There is none for unsigned 32-bit integers, so doubles stand in.
int depth_for(const TiffLayout& layout) {
  const unsigned bits = layout.bits;
  if (layout.number == Number::kUnsigned) {
    if (bits >= 1 && bits <= 16) return bits <= 8 ? CV_8U : CV_16U;
    if (bits == 32) return CV_64F;
  } else if (layout.number == Number::kSigned) {
    if (bits == 8) return CV_8S;
    if (bits == 16) return CV_16S;
    if (bits == 32) return CV_32S;
  } else {
    if (bits == 16) return CV_16F;
    if (bits == 32) return CV_32F;
    if (bits == 64) return CV_64F;
  }
  throw unreadable(fmt::format("TIFF of {}-bit {}", bits, layout.number == Number::kFloat ? "floats" : "integers"));
}

/// One channel of a run of pixels: `count` samples, `from_step` apart in the file and `to_step` apart in memory.
struct StridedCopy {
  const std::uint8_t* from;
  std::size_t first;
  std::size_t from_step;
  std::uint8_t* to;
  std::size_t to_step;
  std::size_t count;

  template <class Stored, class Held = Stored>
  void copy() const {
    for (std::size_t i = 0; i < count; ++i) {
      Stored value;
      std::memcpy(&value, from + (first + i * from_step) * sizeof(Stored), sizeof(Stored));
      reinterpret_cast<Held*>(to)[i * to_step] = value;
    }
  }

  template <class Held>
  void unpack(unsigned bits) const {
    for (std::size_t i = 0; i < count; ++i) {
      reinterpret_cast<Held*>(to)[i * to_step] = static_cast<Held>(packed_number(from, first + i * from_step, bits));
    }
  }
};

void copy_samples(const StridedCopy& run, const TiffLayout& layout) {
  switch (layout.bits) {
    case 8:
      return run.copy<std::uint8_t>();
    case 16:
      return run.copy<std::uint16_t>();
    case 32:
      if (layout.number == Number::kUnsigned) return run.copy<std::uint32_t, double>();
      return run.copy<std::uint32_t>();
    case 64:
      return run.copy<double>();
    default:
      return layout.bits < 8 ? run.unpack<std::uint8_t>(layout.bits) : run.unpack<std::uint16_t>(layout.bits);
  }
}

cv::Mat scaled_to_levels(const cv::Mat& samples, double largest) {
  if (largest == 255) return samples;
  cv::Mat levels;
  samples.convertTo(levels, CV_8U, 255 / largest);
  return levels;
}

/// BGR or BGRA from palette indices, Lab or inks. None is an intensity, so a deep one needs no range from the data.
cv::Mat resolve_colours(const cv::Mat& samples, const TiffLayout& layout, double largest) {
  std::vector<cv::Mat> channels;
  cv::split(samples, channels);
  cv::Mat colours;
  if (layout.model == Model::kPalette) {
    colours = look_up(channels[0], layout.palette);
  } else if (layout.model == Model::kLab) {
    cv::merge(channels.data(), 3, colours);
    cv::bitwise_xor(colours, cv::Scalar(0, 128, 128), colours);  // TIFF's a and b are signed; OpenCV's are offset.
    colours = convert_lab(colours, cv::COLOR_Lab2BGR);
  } else {
    cv::Mat inks;
    cv::merge(channels.data(), 4, inks);
    colours = bgr_from_inverted_cmyk(~scaled_to_levels(inks, largest));
  }
  // Ink that is premultiplied by alpha lies on white paper already.
  if (!layout.alpha_sample || (layout.model == Model::kCmyk && layout.premultiplied)) return colours;
  cv::Mat with_alpha;
  cv::merge(std::vector{colours, scaled_to_levels(channels.back(), largest)}, with_alpha);
  return with_alpha;
}

}  // namespace

int TiffLayout::colours() const {
  if (model == Model::kCmyk) return 4;
  return model == Model::kRgb || model == Model::kLab ? 3 : 1;
}

TiffSamples::TiffSamples(const TiffLayout& layout, cv::Size size, bool with_bands) : layout_(layout) {
  const int depth = depth_for(layout);
  if (layout.samples_per_pixel < layout.colours()) throw damaged("TIFF", "it has too few samples for its colours");
  if (layout.model == Model::kPalette && depth != CV_8U) throw unreadable("TIFF with a palette of over 256 colours");
  const bool is_lab_or_ink = layout.model == Model::kLab || layout.model == Model::kCmyk;
  if (is_lab_or_ink && layout.number != Number::kUnsigned) throw unreadable("TIFF of signed or float Lab or CMYK");
  if (layout.model == Model::kLab && layout.bits != 8) throw unreadable(fmt::format("TIFF of {}-bit Lab", layout.bits));
  samples_.create(size, CV_MAKETYPE(depth, layout.colours() + (layout.alpha_sample ? 1 : 0)));
  if (with_bands) bands_.create(size.height, size.width * layout.samples_per_pixel, depth);
}

void TiffSamples::clear() {
  samples_.reshape(1).setTo(layout_.no_data.value_or(0));
  bands_.setTo(layout_.no_data.value_or(0));
}

std::uint64_t TiffSamples::row_size(std::uint64_t count) const {
  return (count * (layout_.planar ? 1 : layout_.samples_per_pixel) * layout_.bits + 7) / 8;
}

bool TiffSamples::needs(int plane) const {
  return layout_.planar ? !bands_.empty() || channel_of(plane).has_value() : plane == 0;
}

std::optional<int> TiffSamples::channel_of(int sample) const {
  if (sample < layout_.colours()) return layout_.model == Model::kRgb ? 2 - sample : sample;
  if (sample == layout_.alpha_sample) return layout_.colours();
  return std::nullopt;
}

void TiffSamples::store(const std::uint8_t* row, int skipped, int plane, cv::Point start, int count) {
  const std::size_t interleaved = layout_.planar ? 1 : layout_.samples_per_pixel;
  const auto copy = [&](std::size_t sample, cv::Mat& to, std::size_t place, std::size_t step) {
    copy_samples({.from = row,
                  .first = skipped * interleaved + sample,
                  .from_step = interleaved,
                  .to = to.ptr(start.y) + (start.x * step + place) * to.elemSize1(),
                  .to_step = step,
                  .count = static_cast<std::size_t>(count)},
                 layout_);
  };
  for (std::size_t i = 0; i < interleaved; ++i) {
    if (const std::optional<int> channel = channel_of(plane + static_cast<int>(i)))
      copy(i, samples_, *channel, samples_.channels());
    if (!bands_.empty()) copy(i, bands_, plane + i, layout_.samples_per_pixel);
  }
}

Raster TiffSamples::raster() {
  Raster raster{.samples = samples_,
                .premultiplied = layout_.premultiplied,
                .inverted = layout_.model == Model::kInvertedGrey,
                .bands = bands_,
                .no_data = layout_.no_data,
                .alpha_band = layout_.alpha_sample.value_or(-1),
                .layers = {layout_.samples_per_pixel, samples_.channels()}};
  if (layout_.no_data)
    raster.missing = find_no_data(samples_.reshape(1), samples_.channels(), layout_.colours(), *layout_.no_data);
  // The bands of a palette image are its colours.
  if (layout_.model == Model::kPalette && !layout_.alpha_sample && bands_.empty()) raster.layers = {3, 3};
  if (layout_.number != Number::kUnsigned) {
    raster.deep = scale_of_depth(samples_.depth());
    return raster;
  }
  const auto largest = static_cast<double>((std::uint64_t{1} << layout_.bits) - 1);
  if (layout_.model == Model::kPalette || layout_.model == Model::kLab || layout_.model == Model::kCmyk) {
    raster.samples = resolve_colours(samples_, layout_, largest);
  } else if (layout_.bits <= 8) {
    raster.samples = scaled_to_levels(samples_, largest);
  } else {
    raster.deep = DeepScale{.full = {0, largest}};
  }
  return raster;
}

}  // namespace svmtool
